import type { ReactNode } from 'react';
import type { OperationView } from '../../src/api/console-views.ts';
import { formatDuration, formatTime, partsOf, sentence } from '../words.ts';
import { ClockButtons } from './clock.tsx';
import { Badge, Card } from './page.tsx';

function Operation({ operation }: { operation: OperationView }): ReactNode {
  const { name, verb, target, start, end, error, note, progress } = operation;
  const [tone, word] =
    end === undefined ? ['changing', 'In progress'] : error ? ['unhealthy', 'Failed'] : ['plain', 'Done'];
  return (
    <li title={partsOf(name).id}>
      <div className="row spread">
        <span>
          <strong>{sentence(verb)}</strong> {partsOf(target).id}
        </span>
        <Badge tone={tone}>{word}</Badge>
      </div>
      {end === undefined && <progress aria-label="Progress" value={progress?.done} max={progress?.total} />}
      <p className="muted small">
        {formatTime(start)}
        {end !== undefined && end > start && ` · took ${formatDuration(end - start)}`}
        {end === undefined && progress && ` · ${progress.done} of ${progress.total} nodes`}
      </p>
      {note && <p className="muted small">{note}</p>}
      {error && <p className="problem">{error}</p>}
    </li>
  );
}

export function Operations({ operations, now }: { operations: OperationView[]; now: number }): ReactNode {
  const dues = operations.flatMap(({ due }) => due ?? []);
  return (
    <Card title="Operations">
      {operations.some(({ end }) => end === undefined) && (
        <ClockButtons now={now} nextDue={dues.length ? Math.min(...dues) : undefined} />
      )}
      {!operations.length && <p className="muted">None in the last 30 days.</p>}
      <ul className="entries">
        {operations.map((operation) => (
          <Operation key={operation.name} operation={operation} />
        ))}
      </ul>
    </Card>
  );
}
