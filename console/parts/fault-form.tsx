import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { useControl } from '../server/use-control.ts';
import { Problem } from './page.tsx';

const FIELDS = {
  code: { label: 'Status code', hint: 'Such as ABORTED', type: 'text' },
  delay: { label: 'Seconds', hint: 'Up to 120', type: 'number' },
  count: { label: 'Calls to affect', hint: 'All', type: 'number' },
  project: { label: 'Project', hint: 'The default one', type: 'text' },
};

interface FaultKind {
  label: string;
  target: string;
  example: string;
  fields: (keyof typeof FIELDS)[];
}

export const FAULT_KINDS: Record<string, FaultKind> = {
  ERROR: { label: 'Calls fail', target: 'Method', example: 'CreateCluster', fields: ['code', 'count'] },
  DELAY: { label: 'Calls are slow', target: 'Method', example: 'GetCluster', fields: ['delay', 'count'] },
  OPERATION: { label: 'Operations fail', target: 'Method', example: 'UpdateNodePool', fields: ['code', 'count'] },
  MACHINE: {
    label: 'A machine dies',
    target: 'Machine, node or address',
    example: 'customer-a-01',
    fields: ['project'],
  },
  STOCKOUT: { label: 'A zone runs out', target: 'Compute zone', example: 'us-central1-a', fields: ['project'] },
  DISCONNECT: {
    label: 'An edge zone disconnects',
    target: 'Edge zone',
    example: 'us-central1-edge-customer-a',
    fields: ['project'],
  },
  KEY: { label: 'A key is disabled', target: 'KMS key', example: 'disks', fields: ['project'] },
};

export function FaultForm(): ReactNode {
  const [kind, setKind] = useState('ERROR');
  const { send, refusal } = useControl();
  const { target, example, fields } = FAULT_KINDS[kind]!;

  function add(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget)].map(([name, value]) => [name, (value as string).trim()]);
    const fault = Object.fromEntries(entries.filter(([, value]) => value)) as Record<string, string>;
    send('faults', { ...fault, delay: fault.delay && `${fault.delay}s` });
  }

  return (
    <form className="stack" onSubmit={add}>
      <div className="fields">
        <label>
          What goes wrong
          <select name="kind" value={kind} onChange={(event) => setKind(event.target.value)}>
            {Object.entries(FAULT_KINDS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label>
          {target}
          <input key={target} name="target" required placeholder={`Such as ${example}`} spellCheck={false} />
        </label>
        {fields.map((name) => (
          <label key={name}>
            {FIELDS[name].label}
            <input name={name} type={FIELDS[name].type} step="any" placeholder={FIELDS[name].hint} />
          </label>
        ))}
      </div>
      <Problem>{refusal}</Problem>
      <div>
        <button type="submit" className="primary">
          Add fault
        </button>
      </div>
    </form>
  );
}
