import { type ReactNode, useEffect, useRef } from 'react';
import { setQuery, useRoute } from '../route.ts';

/** A box whose text is part of the URL. The slash key moves to it. */
export function SearchBox({ name, label, hint }: { name: string; label: string; hint?: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <input
      ref={input}
      className="grow"
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={hint ?? label}
      spellCheck={false}
      value={useRoute().query[name] ?? ''}
      onChange={({ target }) => setQuery({ [name]: target.value, page: undefined })}
    />
  );
}

/** Without a `chosen` project it offers all of them at once. */
export function ProjectPicker({ projects, chosen }: { projects: string[]; chosen?: string }): ReactNode {
  const { project = chosen ?? '' } = useRoute().query;
  return (
    <select
      aria-label="Project"
      value={project}
      onChange={({ target }) => setQuery({ project: target.value, page: undefined })}
    >
      {!chosen && <option value="">All projects</option>}
      {[...new Set([...projects, project])].map((id) => id && <option key={id}>{id}</option>)}
    </select>
  );
}
