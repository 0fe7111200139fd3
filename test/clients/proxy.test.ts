import { expect, test } from 'vitest';
import { LOCATION } from '../support/manifests.ts';
import { realClients } from '../support/real-clients.ts';
import { simulatedGoogle } from '../support/simulated-google.ts';

const CONFIG = `
provider "google" { project = "demo-project" }

data "google_project" "current" {}

resource "google_edgecontainer_cluster" "kiosk" {
  name     = "kiosk"
  location = "us-central1"

  fleet { project = "projects/\${data.google_project.current.number}" }
  authorization {
    admin_users { username = "admin@example.com" }
  }
  networking {
    cluster_ipv4_cidr_blocks  = ["172.20.0.0/16"]
    services_ipv4_cidr_blocks = ["172.21.0.0/16"]
  }
}`;

test('Terraform works with a key, the proxy and its authority, and no endpoint', async () => {
  const google = await simulatedGoogle();
  const { env, exec } = realClients({ 'main.tf': CONFIG });
  Object.assign(env, google.env);
  const cluster = () =>
    google.cloud.call('edgecontainer.v1/EdgeContainer.GetCluster', { name: `${LOCATION}/clusters/kiosk` });
  await exec('terraform', 'init');
  await exec('terraform', 'apply', '-auto-approve');
  expect(await cluster()).toMatchObject({ status: 'RUNNING' });
  await exec('terraform', 'plan', '-detailed-exitcode');
  await exec('terraform', 'destroy', '-auto-approve');
  await expect(cluster()).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('in a trial, gcloud and curl reach Slipway by the names of Google', async () => {
  const script = `unset CLOUDSDK_API_ENDPOINT_OVERRIDES_EDGECONTAINER
    gcloud edge-cloud container machines list --location us-central1 --limit 1 --format 'value(zone)'
    curl -sS https://edgecontainer.googleapis.com/v1/${LOCATION}/serverConfig`;
  expect(await realClients().run('sh', '-ec', script)).toMatch(/^us-central1-edge-customer-a\n.*defaultVersion/);
});
