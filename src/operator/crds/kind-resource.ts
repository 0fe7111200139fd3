import type { Kind } from '../../connector/kinds/kind.ts';
import type { Resource } from '../../kube/kube-object.ts';

export const DEFINITIONS: Resource = { apiVersion: 'apiextensions.k8s.io/v1', plural: 'customresourcedefinitions' };

export function kindResource({ kind, apiVersion }: Pick<Kind, 'kind' | 'apiVersion'>): Resource {
  return { apiVersion, plural: `${kind.toLowerCase()}s` };
}

/** The name of a resource's CRD. */
export function definitionName({ apiVersion, plural }: Resource): string {
  return `${plural}.${apiVersion.split('/')[0]}`;
}
