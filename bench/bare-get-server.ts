// Answers every call with the bytes of a file: `bare-get-server.ts rest FILE`, or `grpc FILE METHOD_PATH`.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server, ServerCredentials, type sendUnaryData } from '@grpc/grpc-js';

const [protocol, file = '', path = ''] = process.argv.slice(2);
const reply = readFileSync(file);
const announce = (port: number): void => console.log(`ready at http://127.0.0.1:${port}`);

if (protocol === 'rest') {
  const headers = { 'content-type': 'application/json', 'content-length': reply.length };
  const server = createServer((_request, response) => response.writeHead(200, headers).end(reply));
  server.listen(0, '127.0.0.1', () => announce((server.address() as AddressInfo).port));
} else {
  const server = new Server();
  const asIs = (bytes: Buffer): Buffer => bytes;
  server.register(path, (_call: unknown, respond: sendUnaryData<Buffer>) => respond(null, reply), asIs, asIs, 'unary');
  server.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (_error, port) => announce(port));
}
