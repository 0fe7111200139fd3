import type { ApiConventions } from '../src/api/schema.ts';

/** A service that many APIs share, with the REST routes that one API gives it, such as `GET /v1/{name=operations/*}`. */
export interface Mixin {
  file: string;
  service: string;
  routes: Record<string, string[]>;
}

/** Where one version of one API comes from. */
export interface ApiSource extends Partial<ApiConventions> {
  /** `SERVICE.VERSION`, where the service is the first label of its host name. */
  id: string;
  package: string;
  /** Proto files, from Google's package or from this folder. */
  files: string[];
  services: string[];
  mixins?: Mixin[];
  /** A proto in this folder, in a package of its own, whose fields add to or replace Google's. */
  overlay?: string;
  /** Messages that only an `Any` names. */
  packed?: string[];
}

/** The operations of a location. They can also be read under the resources that `alsoUnder` names. */
export function operationsMixin(version: string, alsoUnder: string[] = []): Mixin {
  const parents = ['projects/*/locations/*', ...alsoUnder];
  const operation = `/${version}/{name=${parents[0]}/operations/*}`;
  return {
    file: 'google/longrunning/operations.proto',
    service: 'google.longrunning.Operations',
    routes: {
      ListOperations: parents.map((parent) => `GET /${version}/{name=${parent}}/operations`),
      GetOperation: parents.map((parent) => `GET /${version}/{name=${parent}/operations/*}`),
      DeleteOperation: [`DELETE ${operation}`],
      CancelOperation: [`POST ${operation}:cancel *`],
    },
  };
}

/** For APIs whose operations belong to no project and can only be read. */
export function globalOperationsMixin(version: string): Mixin {
  return { ...operationsMixin(version), routes: { GetOperation: [`GET /${version}/{name=operations/**}`] } };
}

export function locationsMixin(version: string): Mixin {
  return {
    file: 'google/cloud/location/locations.proto',
    service: 'google.cloud.location.Locations',
    routes: {
      ListLocations: [`GET /${version}/{name=projects/*}/locations`],
      GetLocation: [`GET /${version}/{name=projects/*/locations/*}`],
    },
  };
}

export function iamPolicyMixin(version: string, resources: string[]): Mixin {
  const each = (verb: string, rest: string): string[] =>
    resources.map((resource) => `${verb} /${version}/{resource=${resource}}:${rest}`);
  return {
    file: 'google/iam/v1/iam_policy.proto',
    service: 'google.iam.v1.IAMPolicy',
    routes: {
      GetIamPolicy: each('GET', 'getIamPolicy'),
      SetIamPolicy: each('POST', 'setIamPolicy *'),
      TestIamPermissions: each('POST', 'testIamPermissions *'),
    },
  };
}
