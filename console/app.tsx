import { type ReactNode, useEffect, useRef } from 'react';
import type { FleetKind, StatusView } from '../src/api/console-views.ts';
import { ControlsPage } from './pages/controls-page.tsx';
import { FleetPage } from './pages/fleet-page.tsx';
import { RequestsPage } from './pages/requests-page.tsx';
import { ResourcePage } from './pages/resource-page.tsx';
import { TokenPage } from './pages/token-page.tsx';
import { ZonePage } from './pages/zone-page.tsx';
import { ZonesPage } from './pages/zones-page.tsx';
import { Empty, Pending } from './parts/page.tsx';
import { TopBar } from './parts/top-bar.tsx';
import { useRoute } from './route.ts';
import { Refusal } from './server/call-server.ts';
import { useChangeFeed } from './server/changes.ts';
import { useView } from './server/use-view.ts';
import { KIND_NAMES } from './words.ts';

function pageAt(path: string, status: StatusView): ReactNode {
  const [section = '', ...rest] = path.split('/');
  if (!section) return <FleetPage />;
  if (section === 'requests') return <RequestsPage />;
  if (section === 'controls') return <ControlsPage status={status} />;
  if (section === 'zones') return rest[1] ? <ZonePage project={rest[0]!} name={rest[1]} /> : <ZonesPage />;
  if (Object.hasOwn(KIND_NAMES, section))
    return <ResourcePage kind={section as FleetKind} name={rest.join('/')} status={status} />;
  return (
    <Empty title="There is no such page">
      <a href="#/">Back to the fleet</a>
    </Empty>
  );
}

export function App(): ReactNode {
  const { path } = useRoute();
  const connected = useChangeFeed();
  const { data: status, error } = useView<StatusView>('status');
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  if (error instanceof Refusal && error.status === 401) return <TokenPage />;
  return (
    <>
      <TopBar status={status} connected={connected} />
      {!connected && (
        <p className="banner" role="alert">
          The server is not answering, so this may be out of date. Trying again…
        </p>
      )}
      <main key={path} ref={main} tabIndex={-1}>
        {status ? pageAt(path, status) : <Pending error={error} />}
      </main>
    </>
  );
}
