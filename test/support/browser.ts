import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The system's Chromium, or the browser that SLIPWAY_CHROMIUM names. */
export function launchBrowser() {
  const executablePath =
    process.env.SLIPWAY_CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
