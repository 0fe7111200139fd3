import type { Problem } from '../../connector/manifests/input-error.ts';
import { formatPath, type Report } from '../../connector/manifests/manifest.ts';
import type { SourceDocument } from '../../connector/manifests/read-documents.ts';

/** Adds each fault of a file to `problems`, with its line. */
export function reportTo({ file, lineOf }: SourceDocument, problems: Problem[]): Report {
  return (path, message) => {
    problems.push({ file, line: lineOf(path), message: `${formatPath(path) || 'the file'} ${message}` });
  };
}
