import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

async function hold(port: number): Promise<Server> {
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    if (!port) throw error;
    return hold(0);
  }
}

/** Different loopback ports, one for each wanted: that one if it is free, and any other if it is not, or is 0. */
export async function freePorts(wanted: number[]): Promise<number[]> {
  const servers = await Promise.all(wanted.map(hold));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
