// Reads MTL files.
import type { Bitmap } from '../../core/colour.ts';
import { clamp, type Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { DEFAULT_SAMPLER, type Material, type Texture } from '../../scene/mesh.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { InputFile } from '../input-file.ts';
import { CLAY, PLAIN } from '../mesh/plain.ts';
import type { MeshReading } from '../mesh/reading.ts';
import { numbersOf, readStatements, unquoted } from '../mesh/statements.ts';

export interface TextureMap {
  readonly name: string;
  readonly scale: readonly number[];
  readonly offset: readonly number[];
  readonly clamps: boolean;
  /** Of a bump or normal map. */
  readonly strength: number;
}

/** A material as its file gives it. Its images are read only if a face uses it. */
export interface Definition {
  /** Of the MTL file. */
  readonly path: string;
  /** By keyword. */
  readonly numbers: Partial<Record<string, number[]>>;
  readonly maps: Partial<Record<string, TextureMap>>;
}

const NUMERIC = new Set(['kd', 'ks', 'ke', 'ns', 'd', 'tr', 'pr', 'pm']);
const MAP = /^(map_\w+|bump|disp|decal|norm|refl)$/;

/** Options come before the file's name. Some take up to three numbers, and the rest one word. */
const OPTION =
  /^-(?:(s|o|t|mm)((?:\s+[-+]?[\d.]+(?:e[-+]?\d+)?(?=\s)){1,3})|(blend[uv]|bm|boost|cc|clamp|imfchan|texres|type)\s+(\S+))\s+/i;

function parseMap(statement: string): TextureMap {
  const options = new Map<string, string>();
  let rest = statement;
  for (let match = OPTION.exec(rest); match; match = OPTION.exec(rest)) {
    options.set(match[1] ?? match[3], (match[2] ?? match[4]).trim());
    rest = rest.slice(match[0].length);
  }
  const [scaleU = 1, scaleV = 1] = numbersOf(options.get('s') ?? '', 0);
  const [offsetU = 0, offsetV = 0] = numbersOf(options.get('o') ?? '', 0);
  return {
    name: unquoted(rest),
    scale: [scaleU, scaleV],
    offset: [offsetU, offsetV],
    clamps: options.get('clamp') === 'on',
    strength: parseFloat(options.get('bm') ?? '') || 1,
  };
}

export async function readLibrary(file: InputFile, job: Job, library: Map<string, Definition>) {
  let current: Definition | undefined;
  await readStatements(file, job, (keyword, rest) => {
    if (keyword === 'newmtl') {
      current = { path: file.path, numbers: {}, maps: {} };
      library.set(rest, current);
    } else if (current && rest && MAP.test(keyword)) current.maps[keyword] = parseMap(rest);
    else if (current && NUMERIC.has(keyword) && /^[-+]?[\d.]/.test(rest)) {
      current.numbers[keyword] = numbersOf(rest, 1).map((value) => value || 0);
    }
  });
}

/** One number stands for all three. They are taken as linear light, as Blender writes them. */
const colourOf = (numbers: readonly number[]): Vec3 =>
  mapAxes((channel) => clamp(numbers[channel] ?? numbers[0], 0, 1));

const isBlack = (colour: readonly number[]): boolean => colour.every((value) => value === 0);

function opacityOf({ d, tr }: Definition['numbers']): number {
  // Tr is 1 - d, but MeshLab writes a Tr of 1 for a solid surface.
  const transparency = tr && tr[0] < 1 ? tr[0] : 0;
  return clamp(d?.[0] ?? 1 - transparency, 0, 1);
}

function roughnessOf({ pr, ks, ns }: Definition['numbers']): number {
  if (pr) return clamp(pr[0], 0, 1);
  if (!ks || isBlack(ks) || !ns) return 1;
  // A Blinn-Phong highlight of this exponent is about as wide as glTF's.
  return (2 / Math.max(ns[0], 2)) ** 0.25;
}

/** Blender writes a normal map as `map_Bump`, where others mean heights, which are grey. */
function holdsNormals({ pixels }: Bitmap): boolean {
  let blueOverRed = 0;
  for (let at = 0; at < pixels.length; at += 4) blueOverRed += pixels[at + 2] - pixels[at];
  return blueOverRed / (pixels.length / 4) > 48;
}

/** A material, and a map for each set of texture coordinates that it uses. */
export async function makeLook({ path, numbers, maps }: Definition, reading: MeshReading) {
  const mappings: TextureMap[] = [];
  function uvSetOf(map: TextureMap): number {
    const layout = ({ scale, offset }: TextureMap): string => [scale, offset].join();
    const known = mappings.findIndex((each) => layout(each) === layout(map));
    return known >= 0 ? known : mappings.push(map) - 1;
  }
  async function textureOf(map: TextureMap | undefined): Promise<Texture | undefined> {
    if (!map) return undefined;
    const uvSet = uvSetOf(map);
    const image = await reading.imageFile(map.name, path);
    const addressing = map.clamps ? 'clamp' : 'repeat';
    return (
      image && {
        image,
        uvSet,
        sampler: { ...DEFAULT_SAMPLER, addressU: addressing, addressV: addressing },
      }
    );
  }
  const texture = await textureOf(maps.map_kd);
  const emissiveTexture = await textureOf(maps.map_ke);
  const bump = maps.norm ?? maps.map_bump ?? maps.bump;
  const bumps = await textureOf(bump);
  const normalTexture = bumps && holdsNormals(bumps.image) ? bumps : undefined;
  const hasOwnAlpha = maps.map_d !== undefined && maps.map_d.name === maps.map_kd?.name;
  for (const keyword of Object.keys(maps)) {
    const drawn = [maps.map_kd, maps.map_ke, normalTexture && bump, hasOwnAlpha && maps.map_d];
    if (!drawn.includes(maps[keyword])) reading.notes.add(`${keyword} textures are not drawn`);
  }

  // A texture is multiplied by its colour, but Maya writes black where a texture replaces it.
  const tint = (
    given: number[] | undefined,
    map: Texture | undefined,
    otherwise: readonly number[],
  ) => colourOf(map && isBlack(given ?? []) ? [1] : (given ?? otherwise));
  const opacity = opacityOf(numbers);
  const solidMode = hasOwnAlpha ? 'mask' : 'opaque';
  const material: Material = {
    ...PLAIN,
    colour: [...tint(numbers.kd, texture, CLAY.colour), opacity],
    texture,
    emissive:
      maps.map_ke && !emissiveTexture ? PLAIN.emissive : tint(numbers.ke, emissiveTexture, [0]),
    emissiveTexture,
    normalTexture,
    normalScale: bump?.strength ?? 1,
    roughness: roughnessOf(numbers),
    metallic: clamp(numbers.pm?.[0] ?? 0, 0, 1),
    alphaMode: opacity < 1 ? 'blend' : solidMode,
  };
  return { material, mappings };
}
