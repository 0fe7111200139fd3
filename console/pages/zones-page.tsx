import type { ReactNode } from 'react';
import type { ZonesView } from '../../src/api/console-views.ts';
import { Badge, Empty, PageHead, Pending } from '../parts/page.tsx';
import { ProjectPicker } from '../parts/query-fields.tsx';
import { linkTo, useRoute } from '../route.ts';
import { useView } from '../server/use-view.ts';
import { count } from '../words.ts';

export function ZonesPage(): ReactNode {
  const { data, error } = useView<ZonesView>('zones', useRoute().query);
  if (!data) return <Pending error={error} />;
  return (
    <>
      <div className="row spread">
        <PageHead title="Edge zones">The sites whose machines host edge clusters.</PageHead>
        <ProjectPicker projects={data.projects} chosen={data.project} />
      </div>
      {!data.zones.length && (
        <Empty title="This project has no edge zones">
          <p className="muted">
            List some in the file that you give to <code>--config</code>.
          </p>
        </Empty>
      )}
      <ul className="zones">
        {data.zones.map(({ name, machines, used, disconnected }) => (
          <li key={name} className="card">
            <a href={linkTo(`zones/${data.project}/${name}`)}>{name}</a>
            <progress aria-label="Machines in use" value={used} max={machines} />
            <div className="row spread muted">
              {used} of {count(machines, 'machine')} in use
              {disconnected && <Badge tone="unhealthy">Disconnected</Badge>}
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
