import { startSlipway } from 'slipway';
import { runPulumi } from 'slipway/pulumi';
import { expect, onTestFinished, test, vi } from 'vitest';

// Pulumi's packages are slow to load.
vi.setConfig({ testTimeout: 60_000 });

async function up(config = {}) {
  const slipway = await startSlipway();
  onTestFinished(slipway.close);
  // A module runs only when it is first imported.
  vi.resetModules();
  return runPulumi(slipway, () => import('./index.js'), { config });
}

test("the pool runs the control plane's version", async () => {
  const { outputs } = await up();
  expect(outputs.server).toMatch(/^https:\/\/[\d.]+:\d+$/);
  expect(outputs.nodeVersion).toMatch(/^\d+\.\d+\.\d+$/);
  expect(outputs.nodeVersion).toBe(outputs.controlPlaneVersion);
});

test('a control plane of two nodes is refused', async () => {
  await expect(up({ controlPlaneNodes: 2 })).rejects.toThrow(/Cluster "factory": .*1 or 3/);
});
