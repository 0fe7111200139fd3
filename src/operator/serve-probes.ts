import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Registry } from 'prom-client';

/** Serves `/metrics`, `/healthz` and `/readyz`. `whyNotReady` gives nothing when all is well. */
export async function serveProbes(
  { host, port }: { host: string; port: number },
  registry: Registry,
  whyNotReady: () => string | undefined,
): Promise<Server> {
  async function answer(path: string | undefined): Promise<[status: number, text: string]> {
    if (path === '/metrics') return [200, await registry.metrics()];
    if (path === '/healthz') return [200, 'ok\n'];
    if (path !== '/readyz') return [404, 'There are /metrics, /healthz and /readyz\n'];
    const why = whyNotReady();
    return why ? [503, `${why}\n`] : [200, 'ok\n'];
  }

  const server = createServer((request, response) => {
    void answer(request.url?.split('?')[0]).then(([status, text]) =>
      response.writeHead(status, { 'content-type': registry.contentType }).end(text),
    );
  });
  await once(server.listen(port, host), 'listening').catch((cause: Error) => {
    throw new Error(`Cannot serve metrics and probes: ${cause.message}. Give another --port`, { cause });
  });
  return server;
}
