import { srgbToLinear } from '../../core/colour.ts';
import { NumberList } from '../mesh/number-list.ts';
import { CLAY } from '../mesh/plain.ts';
import type { MeshReading } from '../mesh/reading.ts';

export const NO_COLOUR = -1;

const RECENT_BITS = 20;
const floats = new Float32Array(3);
const bits = new Int32Array(floats.buffer);

function hashOf(x: number, y: number, z: number): number {
  floats[0] = x;
  floats[1] = y;
  floats[2] = z;
  let hash = 0;
  for (let k = 0; k < 3; k++) hash = Math.imul(hash ^ bits[k] ^ (hash >>> 15), 0x9e3779b1);
  return hash >>> (32 - RECENT_BITS);
}

/** Joins corners that are alike into one vertex, which leaves about a sixth as many to draw. */
export class Corners {
  readonly positions = new NumberList(Float64Array);
  readonly indices = new NumberList(Uint32Array);
  private readonly packedColours = new NumberList(Int32Array);
  /** The latest vertex with each hash. One that is pushed out is only repeated. */
  private readonly recent = new Int32Array(2 ** RECENT_BITS).fill(-1);

  constructor(private readonly reading: MeshReading) {}

  /** `colour` is 0xRRGGBB, in sRGB. */
  add(x: number, y: number, z: number, colour = NO_COLOUR): void {
    const { positions, packedColours, recent } = this;
    const hash = hashOf(x, y, z);
    const at = 3 * recent[hash];
    const { items } = positions;
    const isKnown = at >= 0 && items[at] === x && items[at + 1] === y && items[at + 2] === z;
    if (!isKnown || packedColours.items[recent[hash]] !== colour) {
      this.reading.claim('vertices', 1);
      recent[hash] = packedColours.length;
      packedColours.push(colour);
      positions.push(x);
      positions.push(y);
      positions.push(z);
    }
    this.indices.push(recent[hash]);
  }

  /** Linear RGBA for each vertex, if any has a colour. */
  colours(): Float32Array | undefined {
    const packed = this.packedColours.view();
    if (packed.every((colour) => colour === NO_COLOUR)) return undefined;
    return new Float32Array(4 * packed.length).map((_, i) => {
      const [colour, channel] = [packed[i >> 2], i & 3];
      if (colour === NO_COLOUR || channel === 3) return CLAY.colour[channel];
      return srgbToLinear(((colour >> (16 - 8 * channel)) & 255) / 255);
    });
  }
}
