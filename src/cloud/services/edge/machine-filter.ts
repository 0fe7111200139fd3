import { shortName } from '../../../api/resource-name.ts';
import { compileFilter } from '../../kernel/filter/compile-filter.ts';
import { compileRegex } from '../../kernel/filter/compile-regex.ts';
import { edgeType } from './edge-api.ts';
import type { ZoneMachine } from './machines.ts';

function byRegex(machines: ZoneMachine[], filter: string): ZoneMachine[] {
  const regex = /[\\^$|+?*([{]/.test(filter) ? compileRegex(filter) : undefined;
  return regex ? machines.filter(({ name }) => regex.matchesPart(shortName(name))) : [];
}

/**
 * The machines that a `machineFilter` allows. It is an AIP-160 filter, but one of Google's guides calls it a regular
 * expression, so text that finds nothing as the first is tried as the second.
 */
export function filterMachines(machines: ZoneMachine[], filter: string | undefined, field: string): ZoneMachine[] {
  if (!filter) return machines;
  let refusal: unknown;
  try {
    const matching = machines.filter(compileFilter(edgeType('Machine'), filter, field));
    if (matching.length) return matching;
  } catch (error) {
    refusal = error;
  }
  const matching = byRegex(machines, filter);
  if (!matching.length && refusal) throw refusal;
  return matching;
}
