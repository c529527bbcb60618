// Results go to standard output. Messages and progress go to standard error.
import type { Job } from '../core/job.ts';
import { printable } from '../core/text.ts';

export function tell(message: string): void {
  process.stderr.write(`vitrail: ${printable(message)}\n`);
}

/** For where the cure is given too. */
export const withoutReferral = (message: string): string =>
  message.replace(/; run "vitrail doctor"$/, '');

export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** JSON escapes the ASCII controls, and `printable` the rest, in a form that JSON also reads. */
export const printJson = (value: unknown): void =>
  printLines(JSON.stringify(value, undefined, 2).split('\n'));

/** Names and values in two columns. */
export function printTable(rows: readonly (readonly [string, string])[]): void {
  const width = Math.max(...rows.map(([name]) => name.length));
  printLines(rows.map(([name, value]) => `${name.padEnd(width)}  ${value}`));
}

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

/** Runs `work` with a progress bar, if there is a terminal to show one on. */
export async function withProgress<T>(work: (job: Job) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work({});
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    format: '{bar} {percentage}% {activity}',
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0, { activity: '' });
  try {
    return await work({
      onProgress: (activity, fraction) => bar.update(fraction, { activity: printable(activity) }),
    });
  } finally {
    bar.stop();
  }
}
