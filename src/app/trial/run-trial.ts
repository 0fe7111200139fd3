import type { CallRecord } from '../../server/call-record.ts';
import { proxyIdentity } from '../../server/proxy/proxy-identity.ts';
import { serveCloud, type ServeSettings } from '../serve-cloud.ts';
import { type OpenTrial, openTrial } from './open-trial.ts';
import { runCommand } from './run-command.ts';
import type { Trial } from './trial.ts';

export type RunSettings = ServeSettings & Pick<Trial, 'allow' | 'beta' | 'project'>;

export interface RunResult {
  exitCode: number;
  /** How many times each call was made that Slipway did not serve. */
  unserved: Map<string, number>;
}

/** Serves a cloud for as long as one command runs. Without a data folder, nothing of the cloud is left afterwards. */
export async function runTrial(
  command: string[],
  settings: RunSettings,
  onReady: (url: string) => void,
): Promise<RunResult> {
  const unserved = new Map<string, number>();
  function onCall({ request, error }: CallRecord): void {
    // A client looking for the metadata server is sent here so that it finds none.
    if (request.includes(' /computeMetadata/')) return;
    const forOtherHost = error?.code === 'PERMISSION_DENIED' && request.includes(' http://');
    if (error?.code === 'UNIMPLEMENTED' || forOtherHost) unserved.set(request, (unserved.get(request) ?? 0) + 1);
  }
  const server = await serveCloud({ ...settings, onCall, warm: true });
  let trial: OpenTrial | undefined;
  try {
    trial = openTrial({ ...settings, ...server, authority: (await proxyIdentity()).authority }, command);
    onReady(server.url);
    return { exitCode: await runCommand(command, trial.env), unserved };
  } finally {
    await server.close();
    trial?.close();
  }
}
