import { invalidField } from '../../../../api/api-error.ts';
import type { ValidationCheckResult } from '../../../../api/generated/gkeonprem.v1.ts';
import type { BareMetalWorld } from '../../../world/bare-metal-world.ts';

/** What the checks of one request have to say, short of refusing it. */
export interface Findings {
  warnings: ValidationCheckResult[];
  warn(field: string, problem: string): void;
  /** For a rule that Google documents and its own provider's tests break. The world decides whether it refuses. */
  dispute(field: string, problem: string): void;
}

export function newFindings({ disputedRules }: BareMetalWorld): Findings {
  const warnings: ValidationCheckResult[] = [];
  function warn(field: string, problem: string): void {
    warnings.push({
      state: 'STATE_WARNING',
      category: 'Configuration',
      description: field,
      reason: `${field}: ${problem}`,
    });
  }
  return {
    warnings,
    warn,
    dispute(field, problem) {
      if (disputedRules === 'refuse') throw invalidField(field, problem);
      warn(field, problem);
    },
  };
}
