// `--decimate`: how many splats a conversion may write.
import type { Job } from '../../core/job.ts';
import { counted, grouped } from '../../core/text.ts';
import { toNumbers, type Value } from '../../core/values.ts';
import { decimate, widenSolidCores } from '../../scene/decimate/decimate.ts';
import type { SplatScene } from '../../scene/splats.ts';
import type { Target } from './targets.ts';

/** A number of splats, or a share of those that the cut leaves. */
export type Decimation = number | `${number}%`;

function percentIn(text: string): number {
  const numbers = text.endsWith('%') ? toNumbers(text.slice(0, -1)) : [];
  return numbers.length === 1 ? numbers[0] : NaN;
}

export const DECIMATION: Value<Decimation> = {
  expected: 'a whole number from 1 up, or a share from above 0% to 100%',
  parse: (text) => (text.includes(',') || text.endsWith('%') ? text : toNumbers(text)[0]),
  allows: (value) =>
    typeof value === 'string'
      ? percentIn(value) > 0 && percentIn(value) <= 100
      : Number.isInteger(value) && Number(value) >= 1,
  words: (value) => [`${value}`],
};

/** How many of `count` splats are left. */
export function countAfter(count: number, decimation: Decimation = count): number {
  if (typeof decimation === 'number') return Math.min(count, decimation);
  // The nudge keeps 29% of 100 from being 28.999...
  return Math.min(count, Math.max(Math.floor((count * percentIn(decimation)) / 100 + 1e-6), 1));
}

/** Decimates, and then gives `target` only opacities that it can hold. It may change `scene`. */
export async function mergeFor(
  { keepsSolidCores = false }: Target,
  scene: SplatScene,
  decimation: Decimation | undefined,
  notes: string[],
  job: Job,
): Promise<SplatScene> {
  const fewer = await decimate(scene, countAfter(scene.count, decimation), keepsSolidCores, job);
  if (fewer !== scene)
    notes.push(`merged ${grouped(scene.count)} splats into ${grouped(fewer.count)}`);
  const widened = keepsSolidCores ? 0 : widenSolidCores(fewer);
  if (widened > 0) {
    notes.push(
      `widened ${counted(widened, 'splat')} to make up for an opacity above 1, which a plain .ply or a .sog would keep`,
    );
  }
  return fewer;
}
