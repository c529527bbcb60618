// Most of a layered map lies under opaque tiles. Going from the top down with a bit for each
// pixel finds the sprites that would change nothing, at far less cost than drawing them.
import { clamp, type Size } from '../../core/geometry.ts';
import { AT, type Run } from './sprite-list.ts';

export class Occlusion {
  private covered = new Int32Array(0);
  private width = 0;
  private height = 0;
  private wordsARow = 0;
  /** The pixels of the sprite in hand. `right` and `bottom` are just past them. */
  private left = 0;
  private top = 0;
  private right = 0;
  private bottom = 0;

  clear({ width, height }: Size): void {
    this.width = width;
    this.height = height;
    this.wordsARow = Math.ceil(width / 32);
    if (this.covered.length === this.wordsARow * height) this.covered.fill(0);
    else this.covered = new Int32Array(this.wordsARow * height);
  }

  /** Drops the hidden sprites of `run`, and closes the gaps. If `hides` is set, its opaque ones then hide others. */
  cull(floats: Float32Array, run: Run, hides: boolean): void {
    const end = run.first + run.count;
    let kept = end;
    for (let sprite = end - 1; sprite >= run.first; sprite--) {
      const at = sprite * AT.end;
      const isUpright = this.measure(floats, at);
      if (this.isCovered()) continue;
      if (hides && isUpright && floats[at + AT.isOpaque]) this.cover();
      if (--kept !== sprite) floats.copyWithin(kept * AT.end, at, at + AT.end);
    }
    floats.copyWithin(run.first * AT.end, kept * AT.end, end * AT.end);
    run.count = end - kept;
  }

  /** Rounds as tiles/sprite.vert does. The device rounds a turned sprite, so that gets a margin. */
  private measure(floats: Float32Array, at: number): boolean {
    const isUpright =
      (floats[at + 3] === floats[at + 1] && floats[at + 4] === floats[at]) ||
      (floats[at + 2] === floats[at] && floats[at + 5] === floats[at + 1]);
    const margin = isUpright ? 0 : 1;
    const left = Math.min(floats[at], floats[at + 2], floats[at + 4], floats[at + 6]);
    const right = Math.max(floats[at], floats[at + 2], floats[at + 4], floats[at + 6]);
    const top = Math.min(floats[at + 1], floats[at + 3], floats[at + 5], floats[at + 7]);
    const bottom = Math.max(floats[at + 1], floats[at + 3], floats[at + 5], floats[at + 7]);
    this.left = clamp(Math.ceil(left - 0.5) - margin, 0, this.width) | 0;
    this.right = clamp(Math.ceil(right - 0.5) + margin, 0, this.width) | 0;
    this.top = clamp(Math.ceil(top - 0.5) - margin, 0, this.height) | 0;
    this.bottom = clamp(Math.ceil(bottom - 0.5) + margin, 0, this.height) | 0;
    return isUpright;
  }

  /** The bits of a row's word that the sprite in hand spans. */
  private bitsOf(word: number): number {
    const from = Math.max(this.left - 32 * word, 0);
    const to = Math.min(this.right - 32 * word, 32);
    return from < to ? (-1 << from) & (-1 >>> (32 - to)) : 0;
  }

  private isCovered(): boolean {
    const { covered, wordsARow, top, bottom } = this;
    for (let word = this.left >> 5; 32 * word < this.right; word++) {
      const bits = this.bitsOf(word);
      for (let y = top; y < bottom; y++) if (bits & ~covered[y * wordsARow + word]) return false;
    }
    return true;
  }

  private cover(): void {
    const { covered, wordsARow, top, bottom } = this;
    for (let word = this.left >> 5; 32 * word < this.right; word++) {
      const bits = this.bitsOf(word);
      for (let y = top; y < bottom; y++) covered[y * wordsARow + word] |= bits;
    }
  }
}
