import { parentName } from '../../../api/resource-name.ts';
import { isProjectNumber } from '../identity.ts';
import { call, defineKind } from '../kind.ts';

export const serviceAccount = defineKind({
  kind: 'IAMServiceAccount',
  apiVersion: 'iam.cnrm.cloud.google.com/v1beta1',
  name: 'projects/{project}/serviceAccounts/{id}@{project}.iam.gserviceaccount.com',
  get: 'iam.v1/IAM.GetServiceAccount',
  spec: { '{description,disabled,displayName}': {} },
  status: { '{email,name,uniqueId}': {}, externalRef: { api: 'name' }, member: { virtual: true } },

  // Creation ignores `disabled`, which the update below then sets.
  create: ({ name, identity, body: { description, displayName } }) =>
    call('iam.v1/IAM.CreateServiceAccount', {
      name: parentName(name),
      accountId: identity.id,
      serviceAccount: { description, displayName },
    }),
  updates: [
    {
      fields: ['description', 'displayName'],
      call: ({ name, merged: { description, displayName }, paths }) =>
        call('iam.v1/IAM.PatchServiceAccount', {
          serviceAccount: { name, description, displayName },
          updateMask: paths.join(','),
        }),
    },
    {
      fields: ['disabled'],
      call: ({ name, body }) =>
        call(body.disabled ? 'iam.v1/IAM.DisableServiceAccount' : 'iam.v1/IAM.EnableServiceAccount', { name }),
    },
  ],
  delete: ({ name }) => call('iam.v1/IAM.DeleteServiceAccount', { name }),

  prepare({ identity: { project } }, report) {
    if (isProjectNumber(project))
      report('', `needs its project's id, which is part of its address, and not the number ${project}`);
  },
  fromApi: (live) => ({ ...live, member: `serviceAccount:${live.email}` }),
});
