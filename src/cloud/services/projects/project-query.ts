import { invalidField } from '../../../api/api-error.ts';
import { shortName } from '../../../api/resource-name.ts';
import { matchesGlob } from '../../kernel/filter/compile-filter.ts';
import { type Filter, FilterError, parseFilter, type Restriction } from '../../kernel/filter/parse-filter.ts';
import type { ProjectRecord } from './project-records.ts';

type Test = (project: ProjectRecord) => boolean;
type Values = (project: ProjectRecord) => (string | undefined)[];

function valuesOf(path: string[]): Values {
  const [first, ...rest] = path.map((name) => name.toLowerCase());
  if (first === 'labels' && rest.length) {
    return ({ labels = {} }) =>
      Object.entries(labels).flatMap(([key, value]) => (key === rest.join('.') ? [value] : []));
  }
  switch ([first, ...rest].join('.').replaceAll('_', '')) {
    case 'name':
    case 'displayname':
      return ({ displayName }) => [displayName];
    case 'id':
    case 'projectid':
      return ({ projectId }) => [projectId];
    case 'projectnumber':
      return ({ name }) => [shortName(name)];
    case 'state':
    case 'lifecyclestate':
      return ({ state }) => [state];
    case 'parent':
      return ({ parent }) => [parent];
    case 'parent.type':
      return ({ parent }) => [parent?.replace(/s\/.*/, '')];
    case 'parent.id':
      return ({ parent }) => [parent && shortName(parent)];
    case 'labels':
      return ({ labels = {} }) => Object.entries(labels).flat();
    default:
      throw new FilterError(`projects cannot be searched by ${path.join('.')}`);
  }
}

function anyMatches(values: Values, pattern: string): Test {
  const pieces = pattern.toLowerCase().split('*');
  return (project) => values(project).some((value) => value !== undefined && matchesGlob(pieces, value.toLowerCase()));
}

function restrictionTest({ path, comparator, value }: Restriction): Test {
  if (![':', '=', '!='].includes(comparator)) throw new FilterError(`projects cannot be compared with ${comparator}`);
  const test = anyMatches(valuesOf(path), value);
  return (project) => test(project) !== (comparator === '!=');
}

function compile(filter: Filter): Test {
  if (filter.kind === 'restriction') return restrictionTest(filter);
  if (filter.kind === 'literal')
    return anyMatches(({ projectId, displayName }) => [projectId, displayName], `*${filter.value}*`);
  if (filter.kind === 'not') {
    const test = compile(filter.term);
    return (project) => !test(project);
  }
  const tests = filter.terms.map(compile);
  return (project) => tests[filter.kind === 'and' ? 'every' : 'some']((test) => test(project));
}

/**
 * Resource Manager's own search language. It ignores case, and terms side by side match if any of them does, except in
 * a search by parent.
 */
export function projectQuery(field: string, text = ''): Test {
  try {
    const filter = parseFilter(text);
    if (!filter) return () => true;
    const matchesAny = filter.kind === 'and' && !/\bAND\b/.test(text) && !/\bparent[.:=]/i.test(text);
    return compile(matchesAny ? { ...filter, kind: 'or' } : filter);
  } catch (error) {
    throw error instanceof FilterError ? invalidField(field, error.message) : error;
  }
}
