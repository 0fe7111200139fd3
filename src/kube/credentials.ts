import type { Agent } from 'node:http';
import { Agent as HttpsAgent, type RequestOptions } from 'node:https';

/** Where an API server is, and how to be let in. */
export interface Credentials {
  server: string;
  /** The context's, or in a cluster the pod's. */
  namespace: string;
  /** Asked again every minute and after a 401, since tokens expire and files are rotated. */
  connection(): Promise<Pick<RequestOptions, 'agent' | 'auth' | 'headers'>>;
}

/** Credentials that are at hand and never change. Certificates and keys are PEM. */
export function fixedCredentials(
  server: string,
  { token, ...tls }: { ca: string; cert?: string; key?: string; token?: string },
): Credentials {
  const agent = new HttpsAgent({ ...tls, keepAlive: true });
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return { server, namespace: 'default', connection: async () => ({ agent, headers }) };
}

/** Looks where kubectl does: the file given, else KUBECONFIG, else ~/.kube/config, else the pod's service account. */
export async function loadCredentials(options: { kubeconfig?: string; context?: string }): Promise<Credentials> {
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  try {
    if (options.kubeconfig) config.loadFromFile(options.kubeconfig);
    else config.loadFromDefault();
  } catch (cause) {
    // A YAML error goes on to quote the file, which holds keys.
    throw new Error(`Cannot read the kubeconfig: ${(cause as Error).message.split('\n')[0]}`, { cause });
  }
  // With nothing to load, the library makes up this context for whatever listens on port 8080.
  if (config.currentContext === 'loaded-context' && config.getCurrentCluster()?.server === 'http://localhost:8080')
    throw new Error('There is no Kubernetes cluster to talk to: give --kubeconfig, or set KUBECONFIG');
  if (options.context) config.setCurrentContext(options.context);
  const cluster = config.getCurrentCluster();
  if (!cluster) throw new Error(`The kubeconfig has no context "${config.currentContext ?? ''}" with a cluster`);

  return {
    server: cluster.server,
    namespace: config.getContextObject(config.currentContext)?.namespace ?? 'default',
    async connection() {
      const applied: RequestOptions = {};
      await config.applyToHTTPSOptions(applied);
      // The library's agents would open a connection for every request.
      const agent = Object.assign(applied.agent as Agent, { keepAlive: true });
      return { agent, auth: applied.auth, headers: applied.headers };
    },
  };
}
