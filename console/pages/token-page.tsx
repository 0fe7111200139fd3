import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { Empty, Problem } from '../parts/page.tsx';
import { authorization, callServer, keepToken, Refusal } from '../server/call-server.ts';

export function TokenPage(): ReactNode {
  const [token, setToken] = useState('');
  const [problem, setProblem] = useState<string>();

  function signIn(event: SyntheticEvent): void {
    event.preventDefault();
    const given = token.trim().replace(/^SLIPWAY_TOKEN=/, '');
    callServer('/console/api/status', { headers: authorization(given) }).then(
      () => {
        keepToken(given);
        location.reload();
      },
      (error: Error) => setProblem(error instanceof Refusal ? 'That is not this server’s token.' : error.message),
    );
  }

  return (
    <main className="gate">
      <Empty title="This Slipway needs its token">
        <p className="muted">
          It is the server’s <code>SLIPWAY_TOKEN</code>, or the one that it printed as it started.
        </p>
        <form className="row" onSubmit={signIn}>
          <input
            className="grow"
            type="password"
            aria-label="Token"
            placeholder="Token"
            autoFocus
            required
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
          <button type="submit" className="primary">
            Open
          </button>
        </form>
        <Problem>{problem}</Problem>
      </Empty>
    </main>
  );
}
