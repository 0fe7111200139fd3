#!/usr/bin/env node
import { Command } from 'commander';
import { addApplyCommand } from './apply.ts';
import { addAuthPluginCommand } from './auth-plugin.ts';
import { addClockCommand } from './clock.ts';
import { addConfigCommand } from './config.ts';
import { addCrdsCommand } from './crds.ts';
import { addDeleteCommand } from './delete.ts';
import { addDoctorCommand } from './doctor.ts';
import { addExportCommand } from './export.ts';
import { addGetCommand } from './get.ts';
import { addOperatorCommand } from './operator.ts';
import { addPlanCommand } from './plan.ts';
import { addEnvCommand } from './env.ts';
import { addFaultCommand } from './fault.ts';
import { addKubeconfigCommand } from './kubeconfig.ts';
import { addReleaseCommand } from './release.ts';
import { addResetCommand } from './reset.ts';
import { addRunCommand } from './run.ts';
import { addServeCommand } from './serve.ts';
import { addSnapshotCommand } from './snapshot.ts';

declare const SLIPWAY_VERSION: string;

const program = new Command('slipway')
  .description("Google Cloud's cluster infrastructure on your own machine, and an engine that applies manifests to it.")
  .version(SLIPWAY_VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.');

addPlanCommand(program);
addApplyCommand(program);
addDeleteCommand(program);
addGetCommand(program);
addExportCommand(program);
addServeCommand(program);
addRunCommand(program);
addEnvCommand(program);
addClockCommand(program);
addReleaseCommand(program);
addFaultCommand(program);
addSnapshotCommand(program);
addResetCommand(program);
addKubeconfigCommand(program);
addDoctorCommand(program);
addAuthPluginCommand(program);
addConfigCommand(program);
addCrdsCommand(program);
addOperatorCommand(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(`Error: ${error instanceof Error ? error.message : String(error)}\n`);
  process.exitCode = 1;
}
