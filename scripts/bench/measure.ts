import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Timings } from '../../app/headless/benchmark.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const ROUNDS = 3;

/** Runs the built program, and returns what it printed. */
export const vitrail = (...args: string[]): string =>
  execFileSync(process.execPath, [MAIN, ...args], { encoding: 'utf8', stdio: 'pipe' });

export interface BenchResult extends Timings {
  readonly loadMs: number;
  /** Only with --moving. */
  readonly drawn?: number;
  readonly draftSize?: string;
  readonly firstPictureMs?: number;
  readonly peakRssMb: number;
}

export const bench = (...args: string[]): BenchResult =>
  JSON.parse(vitrail('bench', '--json', ...args)) as BenchResult;

export function secondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/** Takes turns, so that all meet the same conditions, and keeps the best of each. */
export function bestOfEach(...ways: (() => number)[]): number[] {
  const rounds = Array.from({ length: ROUNDS }, () => ways.map((way) => way()));
  return ways.map((_, way) => Math.min(...rounds.map((round) => round[way])));
}
