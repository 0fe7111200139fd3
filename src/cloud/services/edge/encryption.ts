import { ApiError, invalidField } from '../../../api/api-error.ts';
import type { NodePool_LocalDiskEncryption as Encryption } from '../../../api/generated/edgecontainer.v1.ts';
import type { Context } from '../../kernel/context.ts';
import { keyOf } from '../../kernel/store/collection.ts';
import { cryptoKeys, keyAvailability } from '../kms/key-availability.ts';

interface Encrypted {
  /** The key as KMS stores it, however the resource spells it. */
  keyName?: string | undefined;
}

export const keyUse = ({ keyName }: Encrypted): string | undefined => keyName && keyOf(cryptoKeys, keyName);

export function checkKey(encryption: Encryption | undefined, field: string): void {
  const key = encryption?.kmsKey;
  if (key && !/^\/?projects\/[^/]+\/locations\/[^/]+\/keyRings\/[^/]+\/cryptoKeys\/[^/]+$/.test(key)) {
    throw invalidField(
      `${field}.kmsKey`,
      `"${key}" does not have the form projects/*/locations/*/keyRings/*/cryptoKeys/*`,
    );
  }
}

/** Sets the outputs of a resource's encryption settings from the present state of its key. */
export function followKey(cloud: Context, resource: Encrypted, encryption: Encryption | undefined): void {
  resource.keyName = encryption?.kmsKey && cloud.projects.withId(encryption.kmsKey.replace(/^\//, ''));
  if (!encryption) return;
  const key = resource.keyName ? keyAvailability(cloud, resource.keyName) : undefined;
  const lost = key && !key.available;
  encryption.kmsKeyActiveVersion = key?.activeVersion;
  encryption.kmsKeyState = key && (lost ? 'KMS_KEY_STATE_KEY_UNAVAILABLE' : 'KMS_KEY_STATE_KEY_AVAILABLE');
  encryption.kmsStatus = lost ? new ApiError('FAILED_PRECONDITION', key.problem ?? '').toStatus() : undefined;
  encryption.resourceState = lost ? 'RESOURCE_STATE_LOCK_DOWN' : undefined;
}
