import { type ReactNode, useEffect, useState } from 'react';
import type { StatusView } from '../../src/api/console-views.ts';
import { useControl } from '../server/use-control.ts';
import { formatClock, formatDuration } from '../words.ts';
import { Problem } from './page.tsx';

const JUMPS = { '10 min': 600, '1 hour': 3600, '1 day': 86_400, '7 days': 604_800 };

/** The cloud's time, which goes on between readings at the cloud's pace. */
export function ClockFace({ status }: { status: StatusView }): ReactNode {
  const [now, setNow] = useState(status.now);
  useEffect(() => {
    const speed = status.pace === 'manual' ? 0 : Number(status.pace) || 1;
    const readAt = Date.now();
    setNow(status.now);
    const timer = setInterval(() => setNow(status.now + (Date.now() - readAt) * speed), 1000);
    return () => clearInterval(timer);
  }, [status]);
  return <time dateTime={new Date(now).toISOString()}>{formatClock(now)} UTC</time>;
}

export function ClockButtons({ now, nextDue }: Pick<StatusView, 'now' | 'nextDue'>): ReactNode {
  const { send, refusal } = useControl();
  const advance = (seconds: number): void => send('clock:advance', { duration: `${seconds}s` });
  return (
    <div className="row tight jumps" role="group" aria-label="Advance the clock">
      {nextDue !== undefined && (
        <button type="button" className="primary" onClick={() => advance(Math.max(1, nextDue - now) / 1000)}>
          Next step, in {formatDuration(Math.max(0, nextDue - now))}
        </button>
      )}
      {Object.entries(JUMPS).map(([label, seconds]) => (
        <button type="button" key={label} onClick={() => advance(seconds)}>
          +{label}
        </button>
      ))}
      <Problem>{refusal}</Problem>
    </div>
  );
}
