import { type Finding, findProgram, findPrograms, installCommand } from '../runtime/control-plane/find-programs.ts';

/** What `--clusters kubernetes` needs, and the client that most will want with it. */
export async function examineMachine(): Promise<{ needed: Finding[]; optional: Finding[]; install: string }> {
  const [needed, kubectl] = await Promise.all([findPrograms(), findProgram('kubectl', '0', ['version', '--client'])]);
  return { needed, optional: [kubectl], install: installCommand() };
}
