// What a fragment shader does for a mesh: from a point of a shape to its colour.
import { vec3 } from 'gl-matrix';
import { srgbToLinear, WHITE, type Bitmap, type Rgba } from '../core/colour.ts';
import { vector, type Vec3 } from '../core/geometry.ts';
import type { Studio } from '../scene/mesh-lighting.ts';
import { isGlass, isLit } from '../scene/mesh-passes.ts';
import { TEXTURE_ROLES, UV_SETS, type Part, type TextureRole } from '../scene/mesh.ts';
import { mapAxes } from '../scene/positions.ts';
import type { TexelRead, TriangleContribution, Vec2 } from './contribution.ts';
import { weigh, type Triple } from './edges.ts';
import { tripleAt } from './lens.ts';
import { grazingWeight, lightTerms } from './lighting.ts';
import { levelOfDetail, mipLevels, sample } from './sampler.ts';
import { mapRgb, saturate } from './surface.ts';
import { sumOf, texelsOf, type Texels } from './texels.ts';
import type { Fragment } from './triangles.ts';
import { unit, type PosedVertices } from './vertices.ts';

/** One shape of a part. A line or a point repeats its last vertex. */
export interface Face {
  readonly part: Part;
  readonly posed: PosedVertices;
  readonly vertices: Triple<number>;
}

function attribute(values: ArrayLike<number>, width: number, { vertices }: Face, weights: Vec3) {
  const [a, b, c] = vertices;
  const mixed: number[] = [];
  for (let k = 0; k < width; k++)
    mixed.push(weigh(weights, values[width * a + k], values[width * b + k], values[width * c + k]));
  return mixed;
}

const directionAt = (values: Float64Array, face: Face, weights: Vec3): Vec3 =>
  attribute(values, 3, face, weights) as Vec3;

export function uvAt(role: TextureRole, face: Face, weights: Vec3): Vec2 {
  const { geometry, material } = face.part;
  const uvs = geometry[UV_SETS[material[role]?.uvSet ?? 0]];
  const [u, v] = uvs ? attribute(uvs, 2, face, weights) : [0, 0];
  return [u, v];
}

const LINEAR_OF_BYTE = Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

const DECODERS = {
  colour: (stored: Rgba) => mapRgb(stored, (value) => LINEAR_OF_BYTE[Math.round(255 * value)]),
  numbers: (stored: Rgba) => stored,
};

export interface Lookup {
  readonly uv: Vec2;
  readonly detail: number;
  readonly texels: TexelRead[];
}

type Lit = Pick<
  TriangleContribution,
  'normal' | 'unmappedNormal' | 'metallic' | 'roughness' | 'occlusion' | 'lights' | 'passed'
>;

export interface Shade {
  readonly lookup?: Lookup;
  readonly base: Rgba;
  readonly lit?: Lit;
  readonly emission?: Vec3;
  /** The share of it that is glass. */
  readonly clear: number;
  /** Linear light, with straight alpha. */
  readonly colour: Rgba;
}

/** On the front of the face, whichever side is seen. */
function frontNormal(face: Face, weights: Vec3, toEye: Vec3, side: number): Vec3 {
  const smooth = unit(directionAt(face.posed.normals, face, weights));
  if (smooth.some(Boolean)) return smooth;
  const [a, b, c] = face.vertices.map((vertex) => tripleAt(face.posed.positions, vertex));
  const flat = unit(vec3.cross(b, vec3.subtract(b, b, a), vec3.subtract(c, c, a)) as Vec3);
  return vec3.scale(flat, flat, vec3.dot(flat, toEye) < 0 ? -side : side) as Vec3;
}

function tilted(normal: Vec3, texel: Rgba, face: Face, weights: Vec3): Vec3 {
  const [x, y, z, handedness] = attribute(face.posed.tangents, 4, face, weights);
  const along = vec3.dot(normal, [x, y, z]);
  const right = unit(vec3.scaleAndAdd(vector(), [x, y, z], normal, -along) as Vec3);
  const top = vec3.scale(vector(), vec3.cross(vector(), normal, right), handedness < 0 ? -1 : 1);
  const [across, upwards, out] = texel.map((value) => 2 * value - 1);
  const { normalScale } = face.part.material;
  return unit(
    mapAxes((k) => normalScale * (across * right[k] + upwards * top[k]) + out * normal[k]),
  );
}

export class Shader {
  private readonly levels = {
    colour: new Map<Bitmap, Texels[]>(),
    numbers: new Map<Bitmap, Texels[]>(),
  };

  /** The eye is an offset from the scene's origin, as positions are. */
  constructor(
    private readonly studio: Studio,
    private readonly eye: Vec3,
  ) {}

  shade(face: Face, fragment: Fragment, isFront: boolean): Shade {
    const { material, geometry } = face.part;
    const lookup = this.look('texture', face, fragment);
    const texel = lookup ? sumOf(lookup.texels) : WHITE;
    const painted = geometry.colours
      ? attribute(geometry.colours, 4, face, fragment.weights)
      : WHITE;
    const product = (k: number): number => material.colour[k] * texel[k] * Math.max(painted[k], 0);
    const base: Rgba = [product(0), product(1), product(2), product(3)];
    const { clear = 0, ...lit } = isLit(face.part) ? this.light(base, face, fragment, isFront) : {};

    const glow = this.texel('emissiveTexture', face, fragment);
    const emits = !material.isUnlit && material.emissive.some(Boolean);
    const emission = emits ? mapAxes((k) => material.emissive[k] * glow[k]) : undefined;
    const [red, green, blue] = mapAxes((k) => {
      const reflected = lit.lights?.reduce(
        (sum, each) => sum + each.diffuse[k] + each.specular[k],
        0,
      );
      return saturate((reflected ?? base[k]) + (emission?.[k] ?? 0));
    });
    const alpha = material.alphaMode === 'blend' ? saturate(base[3]) : 1;
    return { lookup, base, lit, emission, clear, colour: [red, green, blue, alpha] };
  }

  private light(
    base: Rgba,
    face: Face,
    fragment: Fragment,
    isFront: boolean,
  ): Lit & { clear?: number } {
    const { material, geometry } = face.part;
    const { weights } = fragment;
    const texel = (role: TextureRole): Rgba => this.texel(role, face, fragment);
    const position = directionAt(face.posed.positions, face, weights);
    const toEye = unit(vec3.subtract(position, this.eye, position) as Vec3);
    const side = isFront ? 1 : -1;
    const seen = (way: Vec3): Vec3 => mapAxes((k) => side * way[k] + 0);
    const front = frontNormal(face, weights, toEye, side);
    const isMapped = material.normalTexture && geometry.tangents;
    const normal = seen(isMapped ? tilted(front, texel('normalTexture'), face, weights) : front);

    const [, rough, metal] = texel('roughMetalTexture');
    const [metallic, roughness] = [material.metallic * metal, material.roughness * rough];
    const occlusion = 1 + material.occlusionStrength * (texel('occlusionTexture')[0] - 1);
    const transmission = isGlass(face.part)
      ? material.transmission * texel('transmissionTexture')[0]
      : 0;
    const clear = (1 - metallic) * transmission;
    const { reflectance, absorption } = material;
    const finish = { base, reflectance, metallic, roughness, clear, occlusion, normal, toEye };
    const lights = lightTerms(finish, this.studio);
    const lit = {
      normal,
      unmappedNormal: isMapped && seen(front),
      metallic,
      roughness,
      occlusion,
      lights,
    };
    if (!isGlass(face.part)) return lit;

    const [scale] = attribute(face.posed.scales, 1, face, weights);
    const thickness = scale * texel('thicknessTexture')[1];
    const passed = mapAxes((k) => {
      const entering = (1 - reflectance[k]) * (1 - grazingWeight(finish));
      return Math.min(clear * base[k] * entering * Math.exp(-absorption[k] * thickness), 1);
    });
    return { ...lit, clear, passed };
  }

  private texel(role: TextureRole, face: Face, fragment: Fragment): Rgba {
    const lookup = this.look(role, face, fragment);
    return lookup ? sumOf(lookup.texels) : WHITE;
  }

  private look(role: TextureRole, face: Face, fragment: Fragment): Lookup | undefined {
    const texture = face.part.material[role];
    if (!texture) return undefined;
    const { image, sampler } = texture;
    const { x, y, weights, weightsAt } = fragment;
    const holds = TEXTURE_ROLES[role];
    const levels = this.levels[holds].get(image) ?? mipLevels(texelsOf(image, DECODERS[holds]));
    this.levels[holds].set(image, levels);

    // A GPU shades pixels in squares of four, and takes derivatives as differences within a square.
    const [left, top] = [x - (x % 2), y - (y % 2)];
    const first = uvAt(role, face, weightsAt(left, top));
    const stepTo = (column: number, row: number): Vec2 => {
      const [u, v] = uvAt(role, face, weightsAt(column, row));
      return [u - first[0], v - first[1]];
    };
    const detail = levelOfDetail(image, stepTo(left + 1, top), stepTo(left, top + 1));
    const uv = uvAt(role, face, weights);
    return { uv, detail, texels: sample(levels, sampler, uv, detail) };
  }
}
