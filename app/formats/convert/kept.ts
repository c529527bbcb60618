import { FileError } from '../../core/errors.ts';
import { counted, grouped } from '../../core/text.ts';
import { COUNTED_THING } from '../../scene/scene.ts';
import type { Cloud } from './edits.ts';

/** Says how much a cut left, and refuses one that left nothing. */
export function keptNotes(scene: Cloud, kept: number): string[] {
  const all = counted(scene.count, COUNTED_THING[scene.kind]);
  if (kept === 0) throw new FileError(`the cut leaves none of the ${all}`);
  return kept < scene.count ? [`kept ${grouped(kept)} of ${all}`] : [];
}
