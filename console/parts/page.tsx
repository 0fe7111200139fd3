import type { ReactNode } from 'react';

interface Titled {
  title: string;
  children?: ReactNode;
}

export function PageHead({
  title,
  above,
  badge,
  children,
}: Titled & { above?: ReactNode; badge?: ReactNode }): ReactNode {
  return (
    <header className="page-head">
      <title>{`${title} · Slipway`}</title>
      {above && <p className="muted">{above}</p>}
      <div className="row">
        <h1>{title}</h1>
        {badge}
      </div>
      {children && <p className="muted">{children}</p>}
    </header>
  );
}

export function Card({ title, aside, children }: Titled & { aside?: ReactNode }): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header className="row spread">
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Titled): ReactNode {
  return (
    <section className="card empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Problem({ children }: { children: string | undefined }): ReactNode {
  return (
    children && (
      <p className="problem" role="alert">
        {children}
      </p>
    )
  );
}

/** Stands in for a view that has not arrived. */
export function Pending({ error }: { error: Error | undefined }): ReactNode {
  if (!error) return <p className="muted loading">Loading…</p>;
  return (
    <Empty title="Nothing to show">
      <p className="muted">{error.message}</p>
      <a href="#/">Back to the fleet</a>
    </Empty>
  );
}

export function Badge({ tone, children }: { tone: string; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}
