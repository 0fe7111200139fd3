import type { ReactNode } from 'react';
import type { FleetView, Summary } from '../../src/api/console-views.ts';
import { Badge, Empty, PageHead, Pending } from '../parts/page.tsx';
import { ProjectPicker, SearchBox } from '../parts/query-fields.tsx';
import { linkTo, linkToResource, useRoute } from '../route.ts';
import { useView } from '../server/use-view.ts';
import { KIND_NAMES, partsOf, sentence } from '../words.ts';

const TOTALS = { healthy: 'Healthy', changing: 'Changing', unhealthy: 'Need attention', nodes: 'Nodes' };

function HowToBegin(): ReactNode {
  return (
    <Empty title="Nothing on the slipway yet">
      <p className="muted">Make a cluster, and it appears here as it is built.</p>
      <h3>Apply manifests</h3>
      <pre>{`slipway apply -f examples/edge-cluster \\\n  --target ${location.origin}`}</pre>
      <h3>Or point gcloud, Terraform and Pulumi here</h3>
      <pre>{`eval "$(slipway env --target ${location.origin})"`}</pre>
    </Empty>
  );
}

function Row({ item: { kind, name, status, health, version, nodeCount } }: { item: Summary }): ReactNode {
  const { id, project, location } = partsOf(name);
  return (
    <tr>
      <th scope="row">
        <a href={linkToResource(kind, name)}>{id}</a>
        <div className="muted small narrow-only">{KIND_NAMES[kind]}</div>
        <div className="muted small narrow-only">{version}</div>
      </th>
      <td className="wide-only">{KIND_NAMES[kind]}</td>
      <td>
        <Badge tone={health}>{sentence(status)}</Badge>
      </td>
      <td className="wide-only mono">{version ?? '–'}</td>
      <td className="number">{nodeCount.toLocaleString('en')}</td>
      <td className="wide-only muted">{project}</td>
      <td className="wide-only muted">{location}</td>
    </tr>
  );
}

function Listing({ fleet: { items, matching, pageSize } }: { fleet: FleetView }): ReactNode {
  const { query } = useRoute();
  const page = Number(query.page) || 1;
  const pages = Math.ceil(matching / pageSize);
  if (!items.length) {
    return (
      <Empty title="Nothing matches">
        <a href="#/">Show the whole fleet</a>
      </Empty>
    );
  }
  return (
    <>
      <div className="card flush scrolls">
        <table>
          <thead>
            <tr>
              <th>Name</th>
              <th className="wide-only">Kind</th>
              <th>Health</th>
              <th className="wide-only">Version</th>
              <th className="number">Nodes</th>
              <th className="wide-only">Project</th>
              <th className="wide-only">Location</th>
            </tr>
          </thead>
          <tbody>
            {items.map((item) => (
              <Row key={item.kind + item.name} item={item} />
            ))}
          </tbody>
        </table>
      </div>
      {pages > 1 && (
        <nav className="row" aria-label="Pages">
          <span className="muted">
            Page {page} of {pages} · {matching.toLocaleString('en')} in all
          </span>
          {page > 1 && <a href={linkTo('', { ...query, page: String(page - 1) })}>Previous</a>}
          {page < pages && <a href={linkTo('', { ...query, page: String(page + 1) })}>Next</a>}
        </nav>
      )}
    </>
  );
}

export function FleetPage(): ReactNode {
  const { data: fleet, error } = useView<FleetView>('fleet', useRoute().query);
  if (!fleet) return <Pending error={error} />;
  return (
    <>
      <PageHead title="Fleet">Every cluster and instance group in this cloud.</PageHead>
      {fleet.projects.length ? (
        <>
          <dl className="totals">
            {Object.entries(fleet.totals).map(([key, total]) => (
              <div key={key} className={total ? `card ${key}` : 'card'}>
                <dt>{TOTALS[key as keyof typeof TOTALS]}</dt>
                <dd>{total.toLocaleString('en')}</dd>
              </div>
            ))}
          </dl>
          <div className="row">
            <SearchBox name="search" label="Search" hint="Search by name, kind, status or version" />
            <ProjectPicker projects={fleet.projects} />
          </div>
          <Listing fleet={fleet} />
        </>
      ) : (
        <HowToBegin />
      )}
    </>
  );
}
