import { homedir } from 'node:os';
import { join } from 'node:path';

export const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');

/** Where `scripts/install-clients.sh` puts the real clients and Kubernetes. */
export const TOOLS = process.env.SLIPWAY_TOOLS ?? join(CACHE, 'slipway-tools');
