import { shortName } from '../../../api/resource-name.ts';
import type { Outage } from '../../kernel/faults/fault.ts';
import { cryptoKeys, keyVersions, saveVersion } from './crypto-keys.ts';

/** Disables a key's primary version, and enables it again. The fault names that version, as the key may rotate meanwhile. */
export const keyOutage: Outage = {
  find(cloud, text, project) {
    const keys = text.includes('/')
      ? [cloud.store.get(cryptoKeys, text)]
      : cloud.store.list(cryptoKeys, `projects/${project}/`).filter(({ name }) => shortName(name) === text);
    return keys
      .flatMap((key) => key?.primaryName ?? [])
      .filter((name) => cloud.store.require(keyVersions, name).state === 'ENABLED');
  },
  onChange(cloud, name, down) {
    const version = cloud.store.require(keyVersions, name);
    if (version.state === (down ? 'ENABLED' : 'DISABLED'))
      saveVersion(cloud, { ...version, state: down ? 'DISABLED' : 'ENABLED' });
  },
};
