import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const HTTP2_PREFACE = 'PRI ';
const SILENCE_LIMIT_MS = 60_000;

/**
 * Sends connections that open with HTTP/2's preface elsewhere. The HTTP server keeps the listener, as its timeouts
 * work only then.
 */
export function sharePort(server: Server, onHttp2: (socket: Socket) => void): void {
  const [onHttp1] = server.listeners('connection') as [(socket: Socket) => void];
  server.removeAllListeners('connection').on('connection', (socket: Socket) => {
    let head: Buffer = Buffer.alloc(0);
    const drop = (): void => void socket.destroy();
    function sniff(chunk: Buffer): void {
      head = head.length ? Buffer.concat([head, chunk]) : chunk;
      const start = head.toString('latin1', 0, HTTP2_PREFACE.length);
      if (start !== HTTP2_PREFACE && HTTP2_PREFACE.startsWith(start)) return;
      socket.off('data', sniff).off('end', drop).off('timeout', drop).setTimeout(0).pause().unshift(head);
      if (start === HTTP2_PREFACE) return onHttp2(socket);
      onHttp1.call(server, socket);
      socket.resume();
    }
    socket.setTimeout(SILENCE_LIMIT_MS).on('timeout', drop).on('end', drop).on('error', drop).on('data', sniff);
  });
}
