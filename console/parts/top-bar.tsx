import { type ReactNode, useLayoutEffect, useState } from 'react';
import type { StatusView } from '../../src/api/console-views.ts';
import logo from '../logo.svg';
import { linkTo, useRoute } from '../route.ts';
import { count } from '../words.ts';
import { ClockFace } from './clock.tsx';
import { Badge } from './page.tsx';

const SECTIONS = { '': 'Fleet', zones: 'Edge zones', requests: 'Requests', controls: 'Clock and faults' };
const THEME_KEY = 'slipway-theme';

function ThemePicker(): ReactNode {
  const [theme, setTheme] = useState(localStorage.getItem(THEME_KEY) ?? 'system');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(THEME_KEY, theme);
  }, [theme]);
  return (
    <select className="quiet" aria-label="Theme" value={theme} onChange={({ target }) => setTheme(target.value)}>
      <option value="system">System theme</option>
      <option value="light">Light theme</option>
      <option value="dark">Dark theme</option>
    </select>
  );
}

export function TopBar({ status, connected }: { status: StatusView | undefined; connected: boolean }): ReactNode {
  const [first = ''] = useRoute().path.split('/');
  const current = Object.hasOwn(SECTIONS, first) ? first : '';
  return (
    <header className="top-bar">
      <a className="brand" href="#/">
        <img src={logo} alt="" width={24} height={24} />
        Slipway
      </a>
      <nav className="tabs" aria-label="Sections">
        {Object.entries(SECTIONS).map(([path, label]) => (
          <a key={path} href={linkTo(path)} aria-current={path === current ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <div className="row tight readings">
        {!!status?.faults.length && (
          <a href="#/controls">
            <Badge tone="unhealthy">{count(status.faults.length, 'fault')}</Badge>
          </a>
        )}
        {status && connected && <ClockFace status={status} />}
        <ThemePicker />
      </div>
    </header>
  );
}
