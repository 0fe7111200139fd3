import { type Command, InvalidArgumentError, Option } from 'commander';
import type { TargetOptions } from '../app/open-target.ts';
import type { OperatorOptions } from '../app/operator.ts';
import { parseDuration } from './parse-duration.ts';
import { parsePort } from './serve-options.ts';
import { addTargetOptions, withTarget } from './target-options.ts';

const EXAMPLES = `
Examples:
  slipway crds | kubectl apply --server-side -f -
  slipway operator --target http://127.0.0.1:8471
  slipway operator --target local --namespace-selector team=stores`;

/** Inside the 30 seconds that Kubernetes gives a pod. */
const STOP_LIMIT_MS = 20_000;

function parseWorkers(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 999.');
  return Number(text);
}

function parseLease(text: string): number {
  const seconds = parseDuration(text);
  if (seconds < 1 || seconds > 3600) throw new InvalidArgumentError('Give between 1s and 1h.');
  return seconds;
}

function addNamespaces(text: string, earlier: string[] = []): string[] {
  const names = text.split(',');
  if (!names.every((name) => /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(name)))
    throw new InvalidArgumentError("A namespace's name is lower-case letters, digits and dashes.");
  return [...earlier, ...names];
}

/** An unset shell variable must not widen a shard to the whole cluster. */
function parseSelector(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It is empty.');
  return text;
}

async function operate(
  flags: TargetOptions & Omit<OperatorOptions, 'signal' | 'version'>,
  version: string,
): Promise<void> {
  if (!(flags.target ?? process.env.SLIPWAY_URL))
    throw new Error('The operator has no default target: give --target local, google or a URL');
  // By default V8 lets garbage grow to several times the objects that are held.
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      stopping.abort();
      setTimeout(() => process.exit(1), STOP_LIMIT_MS).unref();
    });
  }
  const { runOperator } = await import('../app/operator.ts');
  await withTarget(flags, (target) => runOperator(target, { ...flags, version, signal: stopping.signal }));
}

export function addOperatorCommand(program: Command): void {
  addTargetOptions(program.command('operator'), 'required, unless $SLIPWAY_URL is set')
    .summary('keep a cloud in line with the objects in a Kubernetes cluster')
    .description(
      'Run the Kubernetes operator, which takes the place of Config Connector, until stopped. It logs JSON lines.',
    )
    .option('--kubeconfig <file>', "the cluster (default: $KUBECONFIG, else ~/.kube/config, else the pod's own)")
    .option('--context <name>', "the kubeconfig's context; the Lease goes in its namespace")
    .option('-n, --namespace <names>', 'work only in these namespaces; may be repeated', addNamespaces)
    .option('--namespace-selector <selector>', 'work only in namespaces with these labels', parseSelector)
    .option(
      '--service-account <email>',
      "its identity, for namespaces that ask for one (default: that of Google's credentials)",
    )
    .option('--workers <n>', 'objects worked on at once', parseWorkers, 32)
    .addOption(
      new Option('--lease-duration <duration>', 'how long a standby waits for a silent leader')
        .argParser(parseLease)
        .default(15, '15s'),
    )
    .option('--port <n>', 'the port for /metrics, /healthz and /readyz; 0 takes any free one', parsePort, 8888)
    .option('--host <address>', 'where to serve those', '127.0.0.1')
    .addOption(
      new Option('--log-level <level>', 'the least that is logged')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .addHelpText('after', EXAMPLES)
    .action((flags) => operate(flags, program.version()!));
}
