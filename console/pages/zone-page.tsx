import type { ReactNode } from 'react';
import type { MachineView, ZoneView } from '../../src/api/console-views.ts';
import { Badge, PageHead, Pending, Problem } from '../parts/page.tsx';
import { SearchBox } from '../parts/query-fields.tsx';
import { linkTo, linkToResource, useRoute } from '../route.ts';
import { useView } from '../server/use-view.ts';
import { count, partsOf } from '../words.ts';

function Machine({ machine, filtering }: { machine: MachineView; filtering: boolean }): ReactNode {
  const { id, labels, disabled, matches, hosts } = machine;
  const classes = ['machine', hosts.length && 'used', disabled && 'disabled', filtering && (matches ? 'lit' : 'dim')];
  return (
    <li className={classes.filter(Boolean).join(' ')} aria-label={filtering && matches ? `${id}, matches` : id}>
      <div className="row spread">
        <strong className="mono">{id}</strong>
        {disabled && <Badge tone="unhealthy">Disabled</Badge>}
      </div>
      {!hosts.length && <p className="muted">Idle</p>}
      {hosts.map(({ cluster, pool = 'control plane', version, state }) => (
        <p key={pool}>
          <a href={linkToResource('edge', cluster)}>{partsOf(cluster).id}</a> {pool}{' '}
          <span className="muted small">{state === 'ready' ? version : `${version}, ${state}`}</span>
        </p>
      ))}
      <p className="muted small mono">
        {Object.entries(labels)
          .map(([key, value]) => `${key}=${value}`)
          .join(' ')}
      </p>
    </li>
  );
}

export function ZonePage({ project, name }: { project: string; name: string }): ReactNode {
  const { filter } = useRoute().query;
  const { data: zone, error } = useView<ZoneView>('zone', { project, name, filter });
  if (!zone) return <Pending error={error} />;
  const filtering = !!filter && !zone.filterError;
  return (
    <>
      <PageHead
        title={name}
        badge={zone.disconnected && <Badge tone="unhealthy">Disconnected</Badge>}
        above={
          <>
            <a href={linkTo('zones', { project })}>Edge zones</a> / {project}
          </>
        }
      >
        {zone.used} of {count(zone.machines, 'machine')} in use
      </PageHead>
      <div className="row">
        <SearchBox
          name="filter"
          label="machineFilter"
          hint={`Try a machineFilter, such as name:${zone.shown[0]?.id ?? 'rack-1'}`}
        />
        <span role="status">{filtering && `${zone.matching} of ${zone.machines} match`}</span>
      </div>
      <Problem>{zone.filterError}</Problem>
      <ul className="machines">
        {zone.shown.map((machine) => (
          <Machine key={machine.id} machine={machine} filtering={filtering} />
        ))}
      </ul>
      {zone.shown.length < zone.machines && (
        <p className="muted">Showing {zone.shown.length}. Those that match the filter come first.</p>
      )}
    </>
  );
}
