// Vulkan's rules for reading a texture, from the chapter "Image Operations" of its specification.
import { TRANSPARENT } from '../core/colour.ts';
import { clamp, type Size } from '../core/geometry.ts';
import type { Addressing, Filter, Sampler as MeshSampler } from '../scene/mesh.ts';
import type { TexelRead, Vec2 } from './contribution.ts';
import { lazyTexels, sumOf, type Texels } from './texels.ts';

/** Beyond a border lies transparent black. No mesh format has one. */
export type AddressMode = Addressing | 'border';

interface AddressModes {
  readonly addressU: AddressMode;
  readonly addressV: AddressMode;
}

export type Sampler = Omit<MeshSampler, keyof AddressModes> & AddressModes;

const modulo = (value: number, period: number): number => ((value % period) + period) % period;

/** Addressing works on whole texels, after filtering has chosen them. A border lies at -1 or `size`. */
export function address(texel: number, size: number, mode: AddressMode): number {
  switch (mode) {
    case 'clamp':
      return clamp(texel, 0, size - 1);
    case 'repeat':
      return modulo(texel, size);
    case 'mirror': {
      const inPair = modulo(texel, 2 * size);
      return inPair < size ? inPair : 2 * size - 1 - inPair;
    }
    case 'border':
      return clamp(texel, -1, size);
  }
}

/** Along one axis. Texel i spans i to i + 1, so its centre lies at i + 0.5. */
function taps(position: number, filter: Filter): { texel: number; weight: number }[] {
  if (filter === 'nearest') return [{ texel: Math.floor(position), weight: 1 }];
  const first = Math.floor(position - 0.5);
  const past = position - 0.5 - first;
  return [
    { texel: first, weight: 1 - past },
    { texel: first + 1, weight: past },
  ];
}

function readLevel(
  texels: Texels,
  uv: Vec2,
  filter: Filter,
  { addressU, addressV }: AddressModes,
  { level, share } = { level: 0, share: 1 },
): TexelRead[] {
  const { width, height } = texels;
  const reads: TexelRead[] = [];
  for (const row of taps(uv[1] * height, filter)) {
    for (const column of taps(uv[0] * width, filter)) {
      const weight = share * row.weight * column.weight;
      if (!(weight > 0)) continue;
      const x = address(column.texel, width, addressU);
      const y = address(row.texel, height, addressV);
      const isBorder = x < 0 || x >= width || y < 0 || y >= height;
      reads.push({ level, x, y, weight, colour: isBorder ? TRANSPARENT : texels.at(x, y) });
    }
  }
  return reads;
}

/** The base 2 logarithm of how many texels one pixel's step crosses, the longer way. */
export function levelOfDetail({ width, height }: Size, alongX: Vec2, alongY: Vec2): number {
  const inTexels = ([u, v]: Vec2): number => Math.hypot(u * width, v * height);
  return Math.log2(Math.max(inTexels(alongX), inTexels(alongY)));
}

/** The texels that a sampler reads at `uv`. `sumOf` gives their colour. */
export function sample(
  levels: readonly Texels[],
  sampler: Sampler,
  uv: Vec2,
  detail = 0,
): TexelRead[] {
  const { magnify, minify, mipmaps } = sampler;
  if (!(detail > 0)) return readLevel(levels[0], uv, magnify, sampler);
  const read = (level: number, share: number): TexelRead[] =>
    readLevel(levels[level], uv, minify, sampler, { level, share });
  if (mipmaps === 'none') return read(0, 1);

  const wanted = Math.min(detail, levels.length - 1);
  if (mipmaps === 'nearest') return read(Math.ceil(wanted + 0.5) - 1, 1);
  const finer = Math.floor(wanted);
  const past = wanted - finer;
  return past > 0 ? [...read(finer, 1 - past), ...read(finer + 1, past)] : read(finer, 1);
}

/** Each level is the one before at half its size, rounded down, as a linear blit makes it. */
export function mipLevels(first: Texels): Texels[] {
  if (first.width === 1 && first.height === 1) return [first];
  const [width, height] = [Math.max(first.width >> 1, 1), Math.max(first.height >> 1, 1)];
  const next = lazyTexels({ width, height }, (x, y) => {
    const centre: Vec2 = [(x + 0.5) / width, (y + 0.5) / height];
    return sumOf(readLevel(first, centre, 'linear', { addressU: 'clamp', addressV: 'clamp' }));
  });
  return [first, ...mipLevels(next)];
}
