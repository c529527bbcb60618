// Files do not say whether white is 1, 255 or 65,535, and many break their format's rule.
import { scalarType, type ScalarType } from '../ply/header.ts';
import { toByte } from '../quantised.ts';

/** The typical colour decides, so that a few odd ones cannot. Black suits any scale. */
export class White {
  private lit = 0;
  private pastOne = 0;
  private pastByte = 0;

  constructor(private readonly least: number) {}

  weigh(values: Float32Array | Float64Array, at: number, channels = 3): void {
    let brightest = 0;
    for (let k = 0; k < channels; k++) if (values[at + k] > brightest) brightest = values[at + k];
    if (brightest > 0) this.lit++;
    // Colours from 0 to 1 may overshoot a little.
    if (brightest >= 2) this.pastOne++;
    if (brightest >= 256) this.pastByte++;
  }

  /** Scanners fill the fields that they do not measure with zeros. */
  get isBlank(): boolean {
    return this.lit === 0;
  }

  get typical(): number {
    const isMost = (count: number): boolean => count > 0 && 2 * count >= this.lit;
    if (isMost(this.pastByte)) return 65535;
    return isMost(this.pastOne) ? 255 : this.least;
  }
}

/** Gathers a cloud's colours as bytes, without holding them at their own width. */
export class Colours {
  readonly bytes: Uint8Array;
  readonly white: White;
  private areAllBytes = true;

  /** If white is not `assumed`, the first colours that were weighed decide. */
  constructor(
    mostPoints: number,
    leastWhite: number,
    private assumed?: number,
  ) {
    this.bytes = new Uint8Array(mostPoints * 3);
    this.white = new White(leastWhite);
  }

  store(rows: Float64Array, at: number, point: number): void {
    const scale = this.white.isBlank ? 0 : 255 / (this.assumed ??= this.white.typical);
    for (let k = 0; k < 3; k++) {
      const value = rows[at + k];
      this.bytes[point * 3 + k] = toByte(value * scale);
      this.areAllBytes &&= (value & 255) === value;
    }
  }

  /** Whether the first points were unlike most, so that all must be stored again. */
  get isMisjudged(): boolean {
    return !this.white.isBlank && this.assumed !== this.white.typical;
  }

  get usualType(): ScalarType | undefined {
    if (this.white.typical === 1) return scalarType('float');
    return this.areAllBytes ? scalarType('uchar') : undefined;
  }
}
