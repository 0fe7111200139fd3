import { memo, type ReactNode } from 'react';
import type { LoggedCall, RequestsView } from '../../src/api/console-views.ts';
import { Badge, Empty, PageHead, Pending } from '../parts/page.tsx';
import { SearchBox } from '../parts/query-fields.tsx';
import { setQuery, useRoute } from '../route.ts';
import { useView } from '../server/use-view.ts';

const PROTOCOLS: Record<string, string> = { rest: 'REST', grpc: 'gRPC', proxy: 'Proxy' };

const EXPLANATIONS: Record<string, string> = {
  UNIMPLEMENTED: 'This is a gap in Slipway, not a mistake of yours: Google may well serve it. Nothing was forwarded.',
  NOT_FOUND: 'Often harmless: clients ask this to learn whether something exists.',
  INVALID_ARGUMENT: 'The request itself is wrong, so trying again will not help.',
  FAILED_PRECONDITION: 'The resource is not in a state that allows this.',
  ALREADY_EXISTS: 'The name is taken. Import the resource, or choose another name.',
  ABORTED: 'Another change got there first. Read the resource and try again.',
  RESOURCE_EXHAUSTED: 'A quota, a range or a zone has run out.',
  PERMISSION_DENIED: 'The project does not exist here, or the request came from a host that is not served.',
  UNAUTHENTICATED: 'The token is missing, wrong or expired.',
  UNAVAILABLE: 'Clients usually try again. Look for an injected fault.',
  INTERNAL: 'Unless a fault was injected, this is a bug in Slipway.',
};

function toneOf({ error }: LoggedCall): string {
  if (!error) return 'plain';
  return { UNIMPLEMENTED: 'unbuilt', NOT_FOUND: 'changing' }[error.code] ?? 'unhealthy';
}

const Call = memo(
  ({ call }: { call: LoggedCall }): ReactNode => (
    <li className={`call ${toneOf(call)}`}>
      <span className="muted small">
        {new Date(call.time).toLocaleTimeString('en-GB')} · {PROTOCOLS[call.protocol]}
      </span>
      <div>
        <p className="mono">{call.request}</p>
        {call.error && <p>{call.error.message}</p>}
        {call.error && <p className="muted small">{EXPLANATIONS[call.error.code]}</p>}
      </div>
      <Badge tone={toneOf(call)}>{call.error?.code ?? 'OK'}</Badge>
    </li>
  ),
  (before, after) => before.call.time === after.call.time,
);

export function RequestsPage(): ReactNode {
  const { search = '', failed } = useRoute().query;
  const { data, error } = useView<RequestsView>('requests', {}, 'requests');
  if (!data) return <Pending error={error} />;
  const calls = data.calls.filter(
    ({ request, error }) =>
      (error || !failed) &&
      [request, error?.code, error?.message].join(' ').toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <>
      <PageHead title="Requests">
        The last {data.limit.toLocaleString('en')} calls, newest first. No headers, queries or bodies are kept.
      </PageHead>
      {data.calls.length ? (
        <>
          <div className="row">
            <SearchBox name="search" label="Search" hint="Search by path, code or message" />
            <label className="row tight">
              <input
                type="checkbox"
                checked={!!failed}
                onChange={({ target }) => setQuery({ failed: target.checked ? 'yes' : undefined })}
              />
              Only failures
            </label>
          </div>
          {calls.length ? (
            <ul className="card flush">
              {calls.map((call) => (
                <Call key={call.id} call={call} />
              ))}
            </ul>
          ) : (
            <Empty title="No call matches" />
          )}
        </>
      ) : (
        <Empty title="No calls yet">
          <p className="muted">Point gcloud, Terraform or Pulumi here, and each call appears as it is answered.</p>
          <pre>{`eval "$(slipway env --target ${location.origin})"`}</pre>
        </Empty>
      )}
    </>
  );
}
