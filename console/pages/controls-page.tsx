import type { ReactNode } from 'react';
import type { StatusView } from '../../src/api/console-views.ts';
import { ClockButtons, ClockFace } from '../parts/clock.tsx';
import { FAULT_KINDS, FaultForm } from '../parts/fault-form.tsx';
import { Card, PageHead, Problem } from '../parts/page.tsx';
import { useControl } from '../server/use-control.ts';
import { count } from '../words.ts';

const PACES: Record<string, string> = {
  instant: 'Operations finish at once, unless they wait for a window. Serve with --pace manual to watch them.',
  manual: 'The clock stands still until you advance it.',
  real: 'Operations take as long as Google’s.',
};

function Faults({ faults }: Pick<StatusView, 'faults'>): ReactNode {
  const { send, refusal } = useControl();
  return (
    <Card title="Active faults">
      {!faults.length && <p className="muted">None. A fault lasts until you clear it.</p>}
      <Problem>{refusal}</Problem>
      <ul className="entries">
        {faults.map(({ id, kind, target, code, delay, count: limit, fired = 0 }) => (
          <li key={id} className="row spread">
            <div className="grow">
              <strong>{FAULT_KINDS[kind]?.label}</strong>{' '}
              <span className="muted">
                {FAULT_KINDS[kind]?.target === 'Method' &&
                  [code, delay, `fired ${fired}${limit ? ` of ${limit}` : ''}`].filter(Boolean).join(' · ')}
              </span>
              <p className="mono muted">{target}</p>
            </div>
            <button type="button" aria-label={`Clear ${target}`} onClick={() => send('faults:clear', { ids: [id] })}>
              Clear
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ControlsPage({ status }: { status: StatusView }): ReactNode {
  const unfinished = <span className="muted">{count(status.unfinishedOperations, 'unfinished operation')}</span>;
  return (
    <>
      <PageHead title="Clock and faults">Move time on, or break something, and see how your code copes.</PageHead>
      <Card title="Clock" aside={unfinished}>
        <p className="clock-face">
          <ClockFace status={status} />
        </p>
        <p className="muted">{PACES[status.pace] ?? `The clock runs ${status.pace} times as fast as yours.`}</p>
        <ClockButtons now={status.now} nextDue={status.nextDue} />
      </Card>
      <div className="columns even">
        <Card title="Inject a fault">
          <FaultForm />
        </Card>
        <Faults faults={status.faults} />
      </div>
    </>
  );
}
