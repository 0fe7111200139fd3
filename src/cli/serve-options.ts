import { type Command, InvalidArgumentError, Option } from 'commander';

export interface ServeFlags {
  port: number;
  host: string;
  data?: string;
  memory?: boolean;
  config?: string;
  pace: string;
  clusters: 'modelled' | 'kubernetes';
  maxClusters?: number;
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

/** The flags that `serve` and `run` share. */
export function addServeOptions(command: Command, defaults: { port: number; storage: string }): Command {
  return command
    .option('--port <n>', 'the port for REST and gRPC; 0 takes any free one', parsePort, defaults.port)
    .option('--host <address>', 'where to listen; off loopback, every request needs the token', '127.0.0.1')
    .option('--data <dir>', `where to store the cloud (default: ${defaults.storage})`)
    .addOption(new Option('--memory', 'store nothing').conflicts('data'))
    .option('--config <file>', 'your own projects, zones, machines and versions; see "slipway config"')
    .option(
      '--pace <instant|manual|real|N>',
      "how long operations take: no time, until the clock is advanced, Google's time, or N times faster",
      'instant',
    )
    .addOption(
      new Option(
        '--clusters <kind>',
        'whether a real Kubernetes control plane runs behind each cluster; see "slipway doctor"',
      )
        .choices(['modelled', 'kubernetes'])
        .default('modelled'),
    )
    .option(
      '--max-clusters <n>',
      'how many real control planes may run, at about 500 MiB each (default: 8)',
      parseCount,
    );
}
