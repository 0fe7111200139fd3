import type { ReactNode } from 'react';
import type { Stretch, Timeline } from '../../src/api/console-views.ts';
import { formatDay, formatTime } from '../words.ts';
import { Card } from './page.tsx';

const WEEK_MS = 7 * 86_400_000;

const when = ({ start, end }: Stretch): string =>
  end === undefined ? `since ${formatTime(start)}` : `${formatTime(start)} to ${formatTime(end)}`;

export function Maintenance({ timeline, now }: { timeline: Timeline; now: number }): ReactNode {
  const { start, end, recurrence, windows, exclusions, events } = timeline;
  const share = (time: number): number => Math.min(100, Math.max(0, ((time - start) / (end - start)) * 100));
  const lanes = { Windows: windows, Exclusions: exclusions, Events: events };
  const weeks = Array.from({ length: (end - start) / WEEK_MS }, (_, at) => start + at * WEEK_MS);
  const next = windows.find((window) => window.end! > now);
  const listed = [
    ...(next ? [{ ...next, lane: 'windows', label: next.start <= now ? 'Open window' : 'Next window' }] : []),
    ...exclusions.map((exclusion) => ({ ...exclusion, lane: 'exclusions' })),
    ...events.slice(-5).map((event) => ({ ...event, lane: 'events' })),
  ];
  const rule = recurrence ? <code>{recurrence}</code> : <span className="muted">No window: any time is allowed</span>;
  if (!recurrence && !listed.length) return <Card title="Maintenance" aside={rule} />;
  return (
    <Card title="Maintenance" aside={rule}>
      <div className="timeline">
        {Object.entries(lanes).map(([lane, stretches]) => (
          <div className="lane" key={lane} role="group" aria-label={lane}>
            <span>{lane}</span>
            <div className="track">
              {stretches
                .filter((stretch) => stretch.start < end && (stretch.end ?? now) >= start)
                .map((stretch, at) => (
                  <span
                    key={at}
                    role="img"
                    className={`stretch ${lane.toLowerCase()}`}
                    title={`${stretch.label}: ${when(stretch)}`}
                    style={{
                      left: `${share(stretch.start)}%`,
                      width: `${share(stretch.end ?? now) - share(stretch.start)}%`,
                    }}
                  />
                ))}
            </div>
          </div>
        ))}
        <div className="axis" aria-hidden>
          {weeks.map((week) => (
            <span key={week}>{formatDay(week)}</span>
          ))}
          <b style={{ left: `${share(now)}%` }} />
        </div>
      </div>
      <ul className="stretches">
        {listed.map((stretch, at) => (
          <li key={at}>
            <span className={`stretch ${stretch.lane}`} /> {stretch.label}{' '}
            <span className="muted">{when(stretch)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
