// A SOG scene's meta.json. Version 1 gives ranges where later ones give codebooks; all come out
// of here as tables of what each byte of an image stands for.
import { z } from 'zod';
import { FileError } from '../../core/errors.ts';
import { MOST_DEGREE, sigmoid } from '../../scene/splats.ts';
import { between, byteTable } from '../quantised.ts';
import { conform } from '../text.ts';

export interface SogMeta {
  readonly version: number;
  readonly count: number;
  readonly model?: string;
  /** Those of the PLY that it was made from. */
  readonly comments?: readonly string[];
  /** The names of an application's own values for each splat, which are not read. */
  readonly blindColumns?: readonly string[];
  /** Low bytes, then high bytes, of fractions between `mins` and `maxs`. */
  readonly means: { files: string[]; mins: number[]; maxs: number[] };
  readonly quats: string;
  /** A table for each channel. */
  readonly scales: { file: string; tables: Float32Array[] };
  readonly colours: { file: string; tables: Float32Array[] };
  /** The palette, then the labels. Version 1 leaves the degree to the palette's width. */
  readonly harmonics?: { files: string[]; table: Float32Array; degree?: number };
}

const files = (count: number) => z.array(z.string()).length(count);
const numbers = (count: number) => z.array(z.number()).length(count);
const ranged = (channels: number, images: number) =>
  z.object({ mins: numbers(channels), maxs: numbers(channels), files: files(images) });
const count = z.int().nonnegative();

/** JSON has no infinity, so writers leave null for the logarithm of a scale of zero. */
const codebook = z.array(z.number().nullable()).min(1).max(256);

/** In version 3, a byte is the square root of opacity, and this one stands for 1. */
export const OPAQUE_BYTE = 204;
/** Entries in each row of the palette's image. */
export const PALETTE_COLUMNS = 64;

const WithCodebooks = z.object({
  version: z.number(),
  count,
  model: z.string().optional(),
  comments: z.array(z.string()).optional(),
  blind: z.array(z.object({ fields: z.array(z.object({ name: z.string() })) })).optional(),
  antialias: z.boolean().optional(),
  means: ranged(3, 2),
  quats: z.object({ files: files(1) }),
  scales: z.object({ codebook, files: files(1) }),
  sh0: z.object({ codebook, files: files(1) }),
  shN: z
    .object({ codebook, files: files(2), bands: z.int().min(1).max(MOST_DEGREE).optional() })
    .nullish(),
});

const Version1 = z.object({
  means: ranged(3, 2).extend({ shape: z.array(count).min(1) }),
  quats: z.object({ files: files(1), encoding: z.literal('quaternion_packed').optional() }),
  scales: ranged(3, 1),
  sh0: ranged(4, 1),
  shN: z.object({ mins: z.number(), maxs: z.number(), files: files(2) }).nullish(),
});

function fromCodebooks(meta: z.output<typeof WithCodebooks>): SogMeta {
  const { version, count, comments, blind, means, quats, scales, sh0, shN } = meta;
  const scale = byteTable((byte) => Math.exp(scales.codebook[byte] ?? -Infinity));
  const colour = byteTable((byte) => sh0.codebook[byte] ?? 0);
  const opacity = byteTable((byte) => (version < 3 ? byte / 255 : (byte / OPAQUE_BYTE) ** 2));
  return {
    version,
    count,
    comments,
    blindColumns: blind?.flatMap(({ fields }) => fields.map(({ name }) => name)),
    model: meta.antialias ? 'antialiased' : meta.model,
    means,
    quats: quats.files[0],
    scales: { file: scales.files[0], tables: [scale, scale, scale] },
    colours: { file: sh0.files[0], tables: [colour, colour, colour, opacity] },
    harmonics: shN
      ? { files: shN.files, table: byteTable((byte) => shN.codebook[byte] ?? 0), degree: shN.bands }
      : undefined,
  };
}

function fromVersion1({ means, quats, scales, sh0, shN }: z.output<typeof Version1>): SogMeta {
  const ramp = (low: number, high: number) => byteTable((byte) => between(low, high, byte / 255));
  const ramps = ({ mins, maxs }: typeof scales) => mins.map((low, k) => ramp(low, maxs[k]));
  const [red, green, blue, logits] = ramps(sh0);
  return {
    version: 1,
    count: means.shape[0],
    means,
    quats: quats.files[0],
    scales: { file: scales.files[0], tables: ramps(scales).map((logs) => logs.map(Math.exp)) },
    colours: { file: sh0.files[0], tables: [red, green, blue, logits.map(sigmoid)] },
    harmonics: shN ? { files: shN.files, table: ramp(shN.mins, shN.maxs) } : undefined,
  };
}

export function parseSogMeta(json: unknown): SogMeta {
  const { version } = conform(z.object({ version: z.number().default(1) }), json);
  if (version === 1) return fromVersion1(conform(Version1, json));
  if (version === 2 || version === 3) return fromCodebooks(conform(WithCodebooks, json));
  throw new FileError(`it is SOG version ${version}, and vitrail reads versions 1 to 3`);
}
