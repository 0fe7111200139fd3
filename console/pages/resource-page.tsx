import { type ReactNode, useState } from 'react';
import type { DetailView, FleetKind, StatusView } from '../../src/api/console-views.ts';
import { Maintenance } from '../parts/maintenance.tsx';
import { Operations } from '../parts/operations.tsx';
import { Badge, Card, PageHead, Pending, Problem } from '../parts/page.tsx';
import { Pools } from '../parts/pools.tsx';
import { linkTo, linkToResource, useRoute } from '../route.ts';
import { useView } from '../server/use-view.ts';
import { count, KIND_NAMES, partsOf, sentence } from '../words.ts';

const TABS = { '': 'Overview', json: 'JSON', manifest: 'Manifest' };

interface Named {
  kind: FleetKind;
  name: string;
}

function Source({ view, kind, name }: Named & { view: 'json' | 'manifest' }): ReactNode {
  const { data, error } = useView<{ text: string }>(view, { kind, name });
  const [copied, setCopied] = useState<string>();
  // Browsers offer the clipboard only on loopback and over HTTPS.
  const copy = data && isSecureContext && (
    <button
      type="button"
      onClick={() => void navigator.clipboard.writeText(data.text).then(() => setCopied(data.text))}
    >
      {copied === data.text ? 'Copied' : 'Copy'}
    </button>
  );
  return (
    <Card title={view === 'json' ? 'As the API returns it' : 'As slipway export prints it'} aside={copy}>
      <Problem>{error?.message}</Problem>
      {data && <pre tabIndex={0}>{data.text}</pre>}
    </Card>
  );
}

function Overview({ detail, status }: { detail: DetailView; status: StatusView }): ReactNode {
  return (
    <div className="columns">
      <div className="stack">
        <Pools detail={detail} />
        {detail.timeline && <Maintenance timeline={detail.timeline} now={status.now} />}
      </div>
      <Operations operations={detail.operations} now={status.now} />
    </div>
  );
}

export function ResourcePage({ kind, name, status }: Named & { status: StatusView }): ReactNode {
  const { tab = '' } = useRoute().query;
  const { data: detail, error } = useView<DetailView>('detail', { kind, name });
  if (!detail) return <Pending error={error} />;
  const { id, project, location } = partsOf(name);
  const labels = Object.entries(detail.labels ?? {});
  return (
    <>
      <PageHead
        title={id}
        badge={<Badge tone={detail.health}>{sentence(detail.status)}</Badge>}
        above={
          <>
            <a href="#/">Fleet</a> / <a href={linkTo('', { project })}>{project}</a>
          </>
        }
      >
        {[KIND_NAMES[kind], location, detail.version, count(detail.nodeCount, 'node')].filter(Boolean).join(' · ')}
      </PageHead>
      {(detail.description || labels.length > 0) && (
        <p className="row tight">
          {detail.description && <span>{detail.description}</span>}
          {labels.map(([key, value]) => (
            <code key={key}>{`${key}=${value}`}</code>
          ))}
        </p>
      )}
      <Problem>{detail.problem}</Problem>
      <nav className="tabs ruled" aria-label="Views">
        {Object.entries(TABS).map(([key, label]) => (
          <a key={key} href={linkToResource(kind, name, { tab: key })} aria-current={key === tab ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      {tab === 'json' || tab === 'manifest' ? (
        <Source key={tab} view={tab} kind={kind} name={name} />
      ) : (
        <Overview detail={detail} status={status} />
      )}
    </>
  );
}
