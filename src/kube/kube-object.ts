export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid: string;
  resourceVersion: string;
  generation?: number;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
}

export interface KubeObject {
  metadata: ObjectMeta;
}

/** What tells objects of one resource apart: `namespace/name`, or the name alone where there is no namespace. */
export function keyOf({ namespace, name }: { namespace?: string; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** Such as `{apiVersion: 'apps/v1', plural: 'deployments'}`. */
export interface Resource {
  apiVersion: string;
  plural: string;
}

/** The URL path of a collection, or with a name of one object. */
export function pathOf({ apiVersion, plural }: Resource, namespace?: string, name?: string): string {
  const below = [...(namespace ? ['namespaces', namespace] : []), plural, ...(name ? [name] : [])];
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}/${below.map(encodeURIComponent).join('/')}`;
}
