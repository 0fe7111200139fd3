import type { Cloud } from '../cloud/kernel/start-kernel.ts';
import { type Server, type ServerOptions, startServer } from '../server/start-server.ts';
import { removeServerNote, writeServerNote } from './server-note.ts';
import { type CloudSettings, startCloud } from './start-cloud.ts';

export interface ServedCloud extends Server {
  cloud: Cloud;
}

/** Starts a cloud and its server. Closing it closes both. */
export async function serveCloud(settings: CloudSettings & ServerOptions): Promise<ServedCloud> {
  const { data } = settings;
  const cloud = await startCloud(settings);
  const server = await startServer(cloud, settings).catch(async (error: unknown) => {
    await cloud.close();
    throw error;
  });
  if (data !== undefined) writeServerNote(data, { url: server.url, token: server.token });
  return {
    ...server,
    cloud,
    async close() {
      if (data !== undefined) removeServerNote(data);
      await server.close();
      await cloud.close();
    },
  };
}
