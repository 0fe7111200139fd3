import { type ReactNode, useState } from 'react';
import type { DetailView, NodeView, PoolView } from '../../src/api/console-views.ts';
import { linkTo } from '../route.ts';
import { count, partsOf, sentence } from '../words.ts';
import { Badge, Card } from './page.tsx';

const COLOURS = 5;
const PHASES = {
  'Create green': ['UPDATE_STARTED', 'CREATING_GREEN_POOL'],
  'Cordon blue': ['CORDONING_BLUE_POOL', 'WAITING_TO_DRAIN_BLUE_POOL'],
  'Drain blue': ['DRAINING_BLUE_POOL'],
  Soak: ['NODE_POOL_SOAKING'],
  'Delete blue': ['DELETING_BLUE_POOL'],
};

/** The newest version is green and the one before it blue, as in a blue-green upgrade. */
const colourOf = (versions: string[], version = ''): string =>
  `version-${Math.min(Math.max(0, versions.indexOf(version)), COLOURS - 1)}`;

const describe = ({ id, state, version, zone, address }: NodeView): string =>
  [id, state, version, zone, address].filter(Boolean).join(' · ');

function Nodes({ nodes, versions }: { nodes: NodeView[]; versions: string[] }): ReactNode {
  if (!nodes.length) return <p className="muted">No nodes</p>;
  return (
    <div className={nodes.length > 60 ? 'nodes dense' : 'nodes'}>
      {nodes.map((node) => (
        <span
          key={node.id}
          role="img"
          className={`node ${colourOf(versions, node.version)}`}
          data-state={node.state}
          title={describe(node)}
        />
      ))}
    </div>
  );
}

function NodeTable({ nodes }: { nodes: NodeView[] }): ReactNode {
  return (
    <div className="scrolls">
      <table>
        <thead>
          <tr>
            <th>Node</th>
            <th>State</th>
            <th>Version</th>
            <th>Zone</th>
            <th>Address</th>
          </tr>
        </thead>
        <tbody>
          {nodes.map(({ id, state, version, zone, address }) => (
            <tr key={id}>
              <td className="mono">{id}</td>
              <td>{sentence(state)}</td>
              <td className="mono">{version}</td>
              <td>{zone}</td>
              <td className="mono">{address}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Phases({ phase }: { phase: string }): ReactNode {
  const current = Object.values(PHASES).findIndex((names) => names.includes(phase));
  if (current < 0) return <p className="muted">{sentence(phase)}</p>;
  return (
    <ol className="phases" aria-label="Blue-green phases">
      {Object.keys(PHASES).map((label, at) => (
        <li
          key={label}
          className={at < current ? 'past' : undefined}
          aria-current={at === current ? 'step' : undefined}
        >
          {label}
        </li>
      ))}
    </ol>
  );
}

function Pool({ pool, detail, asTable }: { pool: PoolView; detail: DetailView; asTable: boolean }): ReactNode {
  const { name, versions } = detail;
  const { title, status = 'RUNNING', note, edgeZone, upgrade, nodes, omitted = 0 } = pool;
  const drawing = upgrade?.phase ? (
    <div className="sets">
      {['blue', 'green'].map((set) => (
        <div key={set} role="group" aria-label={sentence(set)}>
          <h4>{sentence(set)}</h4>
          <Nodes nodes={nodes.filter((node) => node.set === set)} versions={versions} />
        </div>
      ))}
    </div>
  ) : (
    <Nodes nodes={nodes} versions={versions} />
  );
  return (
    <section className="pool" aria-label={title}>
      <header className="row">
        <h3>{title}</h3>
        <span className="muted">
          {[count(nodes.length + omitted, 'node'), note, upgrade && `moving to ${upgrade.version}`]
            .filter(Boolean)
            .join(' · ')}
        </span>
        {edgeZone && <a href={linkTo(`zones/${partsOf(name).project}/${edgeZone}`)}>{edgeZone}</a>}
        {status !== 'RUNNING' && (
          <Badge tone={/ERROR|DEGRADED/.test(status) ? 'unhealthy' : 'changing'}>{sentence(status)}</Badge>
        )}
      </header>
      {upgrade?.phase && <Phases phase={upgrade.phase} />}
      {asTable ? <NodeTable nodes={nodes} /> : drawing}
      {omitted > 0 && <p className="muted">{count(omitted, 'more node')} not shown</p>}
    </section>
  );
}

export function Pools({ detail }: { detail: DetailView }): ReactNode {
  const { pools, versions } = detail;
  const [asTable, setAsTable] = useState(false);
  const nodes = pools.flatMap((pool) => pool.nodes);
  const states = [...new Set(nodes.map(({ state }) => state))].filter((state) => state !== 'ready').sort();
  const toggle = (
    <button type="button" onClick={() => setAsTable(!asTable)}>
      {asTable ? 'Show as tiles' : 'Show as table'}
    </button>
  );
  return (
    <Card title="Nodes" aside={nodes.length > 0 && toggle}>
      {!pools.length && <p className="muted">This cluster has no node pools.</p>}
      {pools.map((pool) => (
        <Pool key={pool.name ?? pool.title} pool={pool} detail={detail} asTable={asTable} />
      ))}
      {!asTable && nodes.length > 0 && (
        <ul className="legend" aria-label="Legend">
          {versions.map((version) => (
            <li key={version} className="mono">
              <span className={`node ${colourOf(versions, version)}`} /> {version}
            </li>
          ))}
          {states.map((state) => (
            <li key={state}>
              <span className="node" data-state={state} /> {sentence(state)}
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
