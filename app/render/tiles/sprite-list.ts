// What the host hands to the device each frame: sprites, in the picture's own pixels.
import type { Rectangle, Size } from '../../core/geometry.ts';

/** Offsets in floats into a sprite, as tiles/sprite.vert reads it. The corners come first. */
export const AT = {
  art: 8,
  /** A cell table has no place in the atlas. In place of its x, it has where its entries start. */
  tableStart: 8,
  /** Nor has an overview, which says here which texture its page is. */
  texture: 8,
  repeats: 12,
  opacity: 14,
  isOpaque: 15,
  end: 16,
} as const;

/** Where a sprite's colours come from. Each has its own pipelines. */
export const SOURCES = ['art', 'cell table', 'overview'] as const;

/** Sprites that one pipeline draws. */
export interface Run {
  first: number;
  count: number;
  source: (typeof SOURCES)[number];
  /** Whether a pixel spans more than one texel of any of its sprites. */
  isMinified: boolean;
}

/** What the picture shows of one layer, in that layer's coordinates. */
export interface Screen {
  /** The picture's top left. */
  x: number;
  y: number;
  /** Pixels to a map pixel. */
  scaleX: number;
  scaleY: number;
  /** What any of the eyes can see. */
  readonly visible: Rectangle;
}

export class SpriteList {
  floats = new Float32Array(1024 * AT.end);
  /** The same memory, for cell tables, which take the room of several sprites. */
  integers = new Uint32Array(this.floats.buffer);
  count = 0;

  /** Takes the room of `count` sprites, and returns the index of its first float. */
  reserve(count: number): number {
    const at = this.count * AT.end;
    this.count += count;
    if (this.count * AT.end > this.floats.length) {
      const larger = new Uint32Array(2 ** Math.ceil(Math.log2(this.count * AT.end)));
      larger.set(this.integers);
      this.integers = larger;
      this.floats = new Float32Array(larger.buffer);
    }
    return at;
  }

  /** At least as many as a run's sprites cover of a picture of this size. */
  pixelsUnder({ first, count }: Run, { width, height }: Size): number {
    const { floats } = this;
    let pixels = 0;
    for (let at = first * AT.end; at < (first + count) * AT.end; at += AT.end) {
      let across = 0;
      let down = 0;
      for (let i = 2; i < 8; i += 2) {
        across = Math.max(across, Math.abs(floats[at + i] - floats[at]));
        down = Math.max(down, Math.abs(floats[at + i + 1] - floats[at + 1]));
      }
      // A turned sprite may reach as far again on its first corner's other side.
      pixels += Math.min(2 * across, width) * Math.min(2 * down, height);
    }
    return pixels;
  }

  /** Adds one copy of `art`, and returns the index of its first float for any other settings. */
  add(corners: Float64Array, screen: Screen, art: Rectangle): number {
    const at = this.reserve(1);
    const { floats } = this;
    // The camera's place comes off here, while the corners are still doubles.
    for (let i = 0; i < 8; i += 2) {
      floats[at + i] = (corners[i] - screen.x) * screen.scaleX;
      floats[at + i + 1] = (corners[i + 1] - screen.y) * screen.scaleY;
    }
    floats[at + AT.art] = art.x;
    floats[at + AT.art + 1] = art.y;
    floats[at + AT.art + 2] = art.width;
    floats[at + AT.art + 3] = art.height;
    floats[at + AT.repeats] = floats[at + AT.repeats + 1] = floats[at + AT.opacity] = 1;
    floats[at + AT.isOpaque] = 0;
    return at;
  }
}
