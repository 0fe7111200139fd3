import { type ClientHttp2Session, connect } from 'node:http2';

/** One unary call on bare HTTP/2, which is lighter than any gRPC client. Messages go without their five-byte prefix. */
function call(session: ClientHttp2Session, path: string, request: Buffer): Promise<Buffer> {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(request.length, 1);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let status: unknown;
    session
      .request({ ':method': 'POST', ':path': path, 'content-type': 'application/grpc', te: 'trailers' })
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('trailers', (trailers) => (status = trailers['grpc-status']))
      .on('end', () =>
        status === '0' ? resolve(Buffer.concat(chunks).subarray(5)) : reject(new Error(`${path} failed`)),
      )
      .on('error', reject)
      .end(Buffer.concat([prefix, request]));
  });
}

/** Makes the same call many times, so many at once, and gives the calls per second and the last reply. */
export async function grpcLoad(
  url: string,
  path: string,
  request: Buffer,
  count: number,
  atOnce: number,
): Promise<{ rate: number; reply: Buffer }> {
  const session = connect(url);
  let sent = 0;
  let reply: Buffer = Buffer.alloc(0);
  const start = performance.now();
  await Promise.all(
    Array.from({ length: atOnce }, async () => {
      while (sent++ < count) reply = await call(session, path, request);
    }),
  );
  const rate = (count * 1000) / (performance.now() - start);
  session.close();
  return { rate, reply };
}
