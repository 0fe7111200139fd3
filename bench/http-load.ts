import { connect } from 'node:net';

export interface Call {
  verb: string;
  path: string;
  body?: string;
}

/** Makes calls on one connection, each after the reply to the last, until `next` has no more. */
function callInTurn({ hostname, host, port }: URL, next: () => Call | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const socket = connect({ host: hostname, port: Number(port), noDelay: true }, send);
    let reply = '';
    function send(): void {
      const call = next();
      if (!call) return resolve(void socket.destroy());
      const { verb, path, body = '' } = call;
      socket.write(
        `${verb} ${path} HTTP/1.1\r\nhost: ${host}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    }
    socket.on('error', reject).on('end', () => reject(new Error(`${host} closed the connection`)));
    socket.setEncoding('latin1').on('data', (chunk: string) => {
      reply += chunk;
      const head = reply.indexOf('\r\n\r\n');
      if (head < 0 || reply.length < head + 4 + Number(/content-length: (\d+)/i.exec(reply)?.[1])) return;
      if (!reply.startsWith('HTTP/1.1 200')) return void socket.destroy(new Error(`A call failed:\n${reply}`));
      reply = '';
      send();
    });
  });
}

/**
 * Calls per second, with so many at once. Every reply must be a 200 with a length. It uses bare sockets because Node's
 * HTTP client is slower than a bare server, and would be what is measured.
 */
export async function callRate(
  url: string,
  count: number,
  atOnce: number,
  callAt: (index: number) => Call,
): Promise<number> {
  let sent = 0;
  const next = (): Call | undefined => (sent < count ? callAt(sent++) : undefined);
  const start = performance.now();
  await Promise.all(Array.from({ length: atOnce }, () => callInTurn(new URL(url), next)));
  return (count * 1000) / (performance.now() - start);
}
