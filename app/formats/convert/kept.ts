import { FileError } from '../../core/errors.ts';
import { counted, grouped } from '../../core/text.ts';

/** Says how much a cut left, and refuses one that left nothing. */
export function keptNotes(unit: string, count: number, kept: number): string[] {
  const all = counted(count, unit);
  if (kept === 0) throw new FileError(`the cut leaves none of the ${all}`);
  return kept < count ? [`kept ${grouped(kept)} of ${all}`] : [];
}

export const floaterNote = (count: number): string =>
  count > 0 ? `removed ${counted(count, 'floater')}` : 'found no floaters';
