import type { FieldRule } from './field-rule.ts';

const PREFIX = 'https://www.googleapis.com/auth/';

/** gcloud's short names, where they are not simply the end of the scope's URL. */
const ALIASES = new Map(
  Object.entries({
    'cloud-source-repos': 'source.full_control',
    'cloud-source-repos-ro': 'source.read_only',
    'compute-ro': 'compute.readonly',
    'compute-rw': 'compute',
    'logging-write': 'logging.write',
    'monitoring-read': 'monitoring.read',
    'monitoring-write': 'monitoring.write',
    'service-control': 'servicecontrol',
    'service-management': 'service.management.readonly',
    sql: 'sqlservice',
    'sql-admin': 'sqlservice.admin',
    'storage-full': 'devstorage.full_control',
    'storage-ro': 'devstorage.read_only',
    'storage-rw': 'devstorage.read_write',
    trace: 'trace.append',
    'userinfo-email': 'userinfo.email',
  }),
);

/** A set of OAuth scopes, each a URL or a short name. */
export const oauthScopes: FieldRule = {
  set: true,
  convert: {
    toApi: (scope) =>
      (scope as string).includes('/') ? scope : `${PREFIX}${ALIASES.get(scope as string) ?? (scope as string)}`,
    fromApi: (scope) => scope,
  },
};
