// What a fragment shader does for a mesh: from a point of a triangle to its colour.
import { vec3 } from 'gl-matrix';
import { srgbToLinear, WHITE, type Bitmap, type Rgba } from '../core/colour.ts';
import { vector, type Vec3 } from '../core/geometry.ts';
import type { Part, Texture } from '../scene/mesh.ts';
import type { TexelRead, Vec2 } from './contribution.ts';
import { interpolate, weigh, type Triple } from './edges.ts';
import { reflected, type Directions } from './lighting.ts';
import { levelOfDetail, mipLevels, sample } from './sampler.ts';
import { mapRgb, saturate } from './surface.ts';
import { sumOf, texelsOf, type Texels } from './texels.ts';
import type { Fragment } from './triangles.ts';
import { unit } from './vertices.ts';

/** One triangle of a part. Its corners and normals are in view space. */
export interface Face {
  readonly part: Part;
  readonly vertices: Triple<number>;
  readonly corners: Triple<Vec3>;
  readonly normals: Triple<Vec3>;
}

function attribute(values: Float32Array, width: number, { vertices }: Face, weights: Vec3) {
  const [a, b, c] = vertices;
  const mixed: number[] = [];
  for (let k = 0; k < width; k++)
    mixed.push(weigh(weights, values[width * a + k], values[width * b + k], values[width * c + k]));
  return mixed;
}

export function uvAt(uvs: Float32Array | undefined, face: Face, weights: Vec3): Vec2 {
  const [u, v] = uvs ? attribute(uvs, 2, face, weights) : [0, 0];
  return [u, v];
}

const LINEAR_OF_BYTE = Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
const decode = (stored: Rgba): Rgba =>
  mapRgb(stored, (value) => LINEAR_OF_BYTE[Math.round(255 * value)]);

export interface Lookup {
  readonly uv: Vec2;
  readonly detail: number;
  readonly texels: TexelRead[];
}

export interface Shade {
  readonly lookup?: Lookup;
  readonly base: Rgba;
  readonly normal?: Vec3;
  /** Linear light, with straight alpha. */
  readonly colour: Rgba;
}

function normalAt({ corners, normals }: Face, weights: Vec3, isFront: boolean): Vec3 {
  const smooth = unit(interpolate(weights, normals));
  if (smooth.some(Boolean)) return isFront ? smooth : (vec3.negate(smooth, smooth) as Vec3);
  const [a, b, c] = corners;
  const flat = vec3.cross(vector(), vec3.subtract(vector(), b, a), vec3.subtract(vector(), c, a));
  const facesAway = vec3.dot(flat, a) > 0;
  return unit((facesAway ? vec3.negate(flat, flat) : flat) as Vec3);
}

export class Shader {
  private readonly levelsByImage = new Map<Bitmap, Texels[]>();

  /** The lights' directions are in view space. */
  constructor(private readonly lights: Pick<Directions, 'up' | 'key'>) {}

  shade(face: Face, fragment: Fragment, isFront: boolean): Shade {
    const { material, geometry } = face.part;
    const { weights } = fragment;
    const lookup = material.texture && this.look(material.texture, geometry.uvs, face, fragment);
    const texel = lookup ? sumOf(lookup.texels) : WHITE;
    const painted = geometry.colours ? attribute(geometry.colours, 4, face, weights) : WHITE;
    const product = (k: number): number => material.colour[k] * texel[k] * painted[k];
    const base: Rgba = [product(0), product(1), product(2), product(3)];
    const alpha = material.alphaMode === 'blend' ? saturate(base[3]) : 1;
    if (material.isUnlit)
      return { lookup, base, colour: mapRgb([base[0], base[1], base[2], alpha], saturate) };

    const normal = normalAt(face, weights, isFront);
    const toEye = unit(vec3.negate(vector(), interpolate(weights, face.corners)) as Vec3);
    const { up, key } = this.lights;
    const light = reflected(base, material.roughness, { normal, toEye, up, key });
    const { emissive, emissiveTexture } = material;
    const glow = emissiveTexture
      ? sumOf(this.look(emissiveTexture, geometry.emissiveUvs, face, fragment).texels)
      : WHITE;
    const total = (k: number): number => saturate(light[k] + emissive[k] * glow[k]);
    return { lookup, base, normal, colour: [total(0), total(1), total(2), alpha] };
  }

  private look(
    { image, sampler }: Texture,
    uvs: Float32Array | undefined,
    face: Face,
    { x, y, weights, weightsAt }: Fragment,
  ): Lookup {
    const levels = this.levelsByImage.get(image) ?? mipLevels(texelsOf(image, decode));
    this.levelsByImage.set(image, levels);

    // A GPU shades pixels in squares of four, and takes derivatives as differences within a square.
    const [left, top] = [x - (x % 2), y - (y % 2)];
    const first = uvAt(uvs, face, weightsAt(left, top));
    const stepTo = (column: number, row: number): Vec2 => {
      const [u, v] = uvAt(uvs, face, weightsAt(column, row));
      return [u - first[0], v - first[1]];
    };
    const detail = levelOfDetail(image, stepTo(left + 1, top), stepTo(left, top + 1));
    const uv = uvAt(uvs, face, weights);
    return { uv, detail, texels: sample(levels, sampler, uv, detail) };
  }
}
