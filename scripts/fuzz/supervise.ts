// Runs a batch of inputs in a child process, under caps on memory and time. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Fixture } from './fixtures.ts';

/** Of the whole process. It counts memory that is asked for, even if that is never touched. */
const MEMORY_MIB = 1024;
/** For one input. Processor time, so that a busy machine does not look like a hang. */
const CPU_SECONDS = 5;
/** For an input that waits without working. */
const WALL_SECONDS = 300;

export interface Batch {
  readonly fixture: Fixture;
  readonly seed: number;
  readonly first: number;
  readonly end: number;
  /** The child keeps two 32-bit numbers here: its current run, and how many it has refused. */
  readonly progressFile: string;
}

export interface Fault {
  readonly kind: 'crash' | 'hang' | 'allocation';
  readonly detail: string;
}

export interface Outcome {
  /** The run that went wrong or was interrupted, or else the batch's end. */
  readonly reached: number;
  readonly refused: number;
  readonly fault?: Fault;
}

const READER = fileURLToPath(new URL('reader.js', import.meta.url));
const NOT_STARTED = 0xffffffff;

function cpuSecondsOf(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

function faultIn(stderr: string, signal: string | null): Fault {
  const kind = /allocation failed|out of memory|bad_alloc/i.test(stderr) ? 'allocation' : 'crash';
  const [detail] = /^[\w ]*(Error|ERROR)\b.*(\n +at .*){0,3}/m.exec(stderr) ?? [
    `${signal ?? ''} ${stderr.slice(-500)}`,
  ];
  return { kind, detail };
}

export async function supervise(
  batch: Batch,
  reader = READER,
  cpuSeconds = CPU_SECONDS,
): Promise<Outcome> {
  writeFileSync(batch.progressFile, Uint32Array.of(NOT_STARTED, 0));
  const progress = () => {
    const bytes = readFileSync(batch.progressFile);
    return { reached: bytes.readUInt32LE(0), refused: bytes.readUInt32LE(4) };
  };
  const node = [process.execPath, reader, JSON.stringify(batch)];
  const child = spawn('prlimit', [`--data=${MEMORY_MIB * 2 ** 20}`, '--core=0', ...node], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr = `${stderr}${text}`.slice(-65536)));

  let hang: Fault | undefined;
  let last = { reached: -1, cpu: 0, wall: 0 };
  const watchdog = setInterval(() => {
    const { reached } = progress();
    const now = { reached, cpu: cpuSecondsOf(child.pid), wall: performance.now() / 1000 };
    if (reached !== last.reached || reached === NOT_STARTED) last = now;
    else if (now.cpu - last.cpu > cpuSeconds || now.wall - last.wall > WALL_SECONDS) {
      hang = { kind: 'hang', detail: `no answer in ${(now.wall - last.wall).toFixed(0)} s` };
      child.kill('SIGKILL');
    }
  }, 250);
  child.on('exit', () => clearInterval(watchdog));

  const [status, signal] = (await once(child, 'close')) as [number | null, string | null];
  const { reached, refused } = progress();
  if (signal === 'SIGINT')
    return { reached: reached === NOT_STARTED ? batch.first : reached, refused };
  if (reached === NOT_STARTED) throw new Error(`The reader did not start:\n${stderr}`);
  const isDone = status === 0 && reached === batch.end;
  return { reached, refused, fault: isDone ? undefined : (hang ?? faultIn(stderr, signal)) };
}
