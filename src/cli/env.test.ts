import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runProgram, SLIPWAY, slipwayServe } from '../../test/support/slipway-process.ts';
import { scratchFolder } from '../../test/support/test-cloud.ts';

const AWKWARD = `it's a "$(touch x)" \`y\` \\ folder`;

/** Runs a script in which `slipway` is the CLI and `show` prints the environment, and gives what each `show` saw. */
async function shell(script: string, env = {}, program = 'sh') {
  const prelude = `slipway() { "$NODE" "$CLI" "$@"; }; show() { "$NODE" -p 'JSON.stringify({ ...process.env, _: 0 })'; }`;
  const options = { cwd: scratchFolder(), env: { ...env, NODE: process.execPath, CLI: SLIPWAY } };
  const result = await runProgram(program, ['-euc', `${prelude}\n${script}`], options);
  return { ...result, shown: result.stdout.match(/^{.*/gm)?.map((line) => JSON.parse(line)) ?? [] };
}

test.each(['sh', 'bash'])(
  "in %s, --unset brings the user's own values back, even after a second env",
  async (program) => {
    const data = join(scratchFolder(), AWKWARD);
    const { url } = await slipwayServe(['--data', data], { env: { SLIPWAY_TOKEN: "to'ken" } });
    const own = {
      SLIPWAY_DATA: data,
      GOOGLE_CREDENTIALS: `real-secret\n${AWKWARD}`,
      KUBECONFIG: '',
      TF_WORKSPACE: 'prod',
    };
    const script = `show; slipway env; eval "$(slipway env)"; eval "$(slipway env)"; show; eval "$(slipway env --unset)"; show`;
    const { shown, stdout } = await shell(script, own, program);
    const [before, during, after] = shown;
    expect(during).toMatchObject({
      SLIPWAY_URL: url,
      GOOGLE_OAUTH_ACCESS_TOKEN: "to'ken",
      KUBECONFIG: join(data, 'clients/kubeconfig'),
      TF_WORKSPACE: expect.stringMatching(/^slipway-/),
    });
    expect(stdout.split('\n').slice(1, -2).join('\n')).not.toContain('real-secret');
    expect(after).toEqual(before);
  },
);

test('--target names a server that holds no folder', async () => {
  const { url } = await slipwayServe(['--memory']);
  const { shown } = await shell(`eval "$(slipway env --target ${url}/)"; show`);
  expect(shown[0].GOOGLE_EDGECONTAINER_CUSTOM_ENDPOINT).toBe(`${url}/edgecontainer/v1/`);
});

test('--unset changes nothing in a shell that env has not changed', async () => {
  const { shown } = await shell('show; eval "$(slipway env --unset)"; show', { GOOGLE_PROJECT: 'mine' });
  expect(shown[1]).toEqual(shown[0]);
});

test.each([
  ['', 'No server holds'],
  ['--target google', 'Google'],
  ['--no-such-flag', 'unknown option'],
])('when "env %s" fails so does its eval, and a script stops short of the real cloud', async (flags, message) => {
  const result = await shell(`eval "$(slipway env ${flags})"; show`);
  expect(result).toMatchObject({ code: 1, shown: [], stderr: expect.stringContaining(message) });
});
