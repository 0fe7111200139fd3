import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realClients } from '../support/real-clients.ts';
import { runProgram, SLIPWAY } from '../support/slipway-process.ts';
import { testServer } from '../support/test-cloud.ts';

const CONFIG = `
variable "nodes" { default = 2 }

data "google_project" "current" {}

resource "google_service_account" "admin" { account_id = "depot-admin" }

resource "google_kms_key_ring" "depot" {
  name     = "depot"
  location = "us-central1"
}

resource "google_kms_crypto_key" "disks" {
  name     = "disks"
  key_ring = google_kms_key_ring.depot.id
}

resource "google_edgecontainer_cluster" "depot" {
  name     = "depot"
  location = "us-central1"
  labels   = { nodes = var.nodes }

  external_load_balancer_ipv4_address_pools = ["10.200.0.0/28"]

  fleet { project = "projects/\${data.google_project.current.number}" }
  authorization {
    admin_users { username = google_service_account.admin.email }
  }
  networking {
    cluster_ipv4_cidr_blocks  = ["172.20.0.0/16"]
    services_ipv4_cidr_blocks = ["172.21.0.0/16"]
  }
  control_plane {
    local {
      node_location = "us-central1-edge-customer-a"
      node_count    = 1
    }
  }
}

resource "google_edgecontainer_node_pool" "scanners" {
  name          = "scanners"
  cluster       = google_edgecontainer_cluster.depot.name
  location      = "us-central1"
  node_location = "us-central1-edge-customer-a"
  node_count    = var.nodes
  local_disk_encryption { kms_key = google_kms_crypto_key.disks.id }
}
`;

test('Terraform creates, changes and destroys a cluster and its pool, with an empty plan after each apply', async () => {
  const { url, rest } = await testServer();
  const client = await realClients({ 'main.tf': CONFIG }).pointAt(url);
  async function machinesInUse() {
    const { body } = await rest(
      'GET',
      '/edgecontainer/v1/projects/demo-project/locations/us-central1/machines?filter=hostedNode:*',
    );
    return body.machines?.length ?? 0;
  }
  await client('terraform', 'init');

  expect(await client('terraform', 'apply', '-auto-approve')).toContain('5 added');
  await client('terraform', 'plan', '-detailed-exitcode');
  expect(await machinesInUse()).toBe(3);

  expect(await client('terraform', 'apply', '-auto-approve', '-var=nodes=4')).toContain(
    '0 added, 2 changed, 0 destroyed',
  );
  await client('terraform', 'plan', '-detailed-exitcode', '-var=nodes=4');
  expect(await machinesInUse()).toBe(5);

  expect(await client('terraform', 'destroy', '-auto-approve')).toContain('5 destroyed');
  expect(await machinesInUse()).toBe(0);
});

test('run applies in a folder whose state describes another cloud, and leaves that state byte for byte', async () => {
  const config = 'resource "google_kms_key_ring" "a" {\n  name = "a"\n  location = "us-central1"\n}\n';
  const { cwd, env, exec } = realClients({ 'main.tf': config });
  const other = await testServer();
  const endpoint = `GOOGLE_KMS_CUSTOM_ENDPOINT=${other.url}/cloudkms/v1/`;
  const asUser = [endpoint, 'GOOGLE_PROJECT=shop', 'GOOGLE_OAUTH_ACCESS_TOKEN=x', `HTTPS_PROXY=${other.url}`];
  await exec('terraform', 'init');
  await exec('env', ...asUser, 'terraform', 'apply', '-auto-approve');
  const state = readFileSync(join(cwd, 'terraform.tfstate'));

  const trial = await runProgram(
    'env',
    [...asUser, process.execPath, SLIPWAY, 'run', '--', 'terraform', 'apply', '-auto-approve'],
    { cwd, env },
  );
  expect(trial).toMatchObject({ code: 0, stdout: expect.stringContaining('1 added') });
  expect(trial.stderr).not.toContain('did not serve');
  expect(readFileSync(join(cwd, 'terraform.tfstate'))).toEqual(state);
});
