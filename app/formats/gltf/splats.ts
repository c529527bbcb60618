// Reads the primitives of KHR_gaussian_splatting into one scene of splats.
import { blame, FileError } from '../../core/errors.ts';
import { vector } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import { upOf, type Axes } from '../../scene/axes.ts';
import { checkSplatCount, mergeSplats } from '../../scene/merge.ts';
import { restPose } from '../../scene/mesh-pose.ts';
import {
  coefficientFor,
  coefficientsOf,
  MOST_DEGREE,
  type SplatScene,
} from '../../scene/splats.ts';
import { checkUnpackedSize } from '../bytes.ts';
import type { Contents } from '../format.ts';
import { reserveSplats, splatContents, usableSplats } from '../splat-contents.ts';
import { decodeSpz } from '../spz/read.ts';
import { hasData } from './accessors.ts';
import type { Asset } from './asset.ts';
import { item } from './container.ts';
import { coloursOf } from './geometry.ts';
import type { NodeTree, Shown } from './nodes.ts';
import { placeSplats } from './place-splats.ts';
import type { Primitive } from './schema.ts';

/** Early drafts named their attributes with an underscore, in place of the extension's name. */
const attributeOf = ({ attributes }: Primitive, name: string): number | undefined =>
  attributes[`KHR_gaussian_splatting:${name}`] ?? attributes[`_${name}`];

/** The accessor of each coefficient above the constant one, for as many bands as are whole. */
function higherCoefficients(primitive: Primitive, notes: Set<string>) {
  const indices: number[] = [];
  let degree = 0;
  for (; degree < MOST_DEGREE; degree++) {
    const names = Array.from(
      { length: 2 * degree + 3 },
      (_, n) => `SH_DEGREE_${degree + 1}_COEF_${n}`,
    );
    const band = names.flatMap((name) => attributeOf(primitive, name) ?? []);
    if (band.length < names.length) {
      if (band.length > 0) notes.add(`skipped harmonics of degree ${degree + 1}: some are missing`);
      break;
    }
    indices.push(...band);
  }
  return { degree, indices };
}

/** Early writers stored logarithms, of which many are negative. A few may be only strays. */
const areLogarithms = (scales: Float32Array): boolean =>
  scales.reduce((negatives, scale) => negatives + Number(scale < 0), 0) > scales.length / 100;

function readAttributes(
  { accessors, reading }: Asset,
  primitive: Primitive,
  claim: Claim,
): SplatScene {
  const { POSITION: position, COLOR_0: colour } = primitive.attributes;
  const required = (name: string, index = attributeOf(primitive, name)): number => {
    if (index !== undefined && hasData(accessors.definition(index))) return index;
    throw new FileError(`its splats have no ${name}`);
  };
  const { count } = accessors.definition(required('POSITION', position));
  const { degree, indices } = higherCoefficients(primitive, reading.notes);
  claim(count, degree);
  const splats = reserveSplats(count, degree);
  const { positions, rotations, scales, opacities, harmonics } = splats;
  positions.set(accessors.floats(position, 3));
  rotations.set(accessors.floats(required('ROTATION'), 4, count));
  scales.set(accessors.floats(required('SCALE'), 3, count));
  if (areLogarithms(scales)) {
    reading.notes.add('some scales are negative, so all are taken as logarithms');
    for (let i = 0; i < scales.length; i++) scales[i] = Math.exp(scales[i]);
  }

  // Before there were attributes for them, COLOR_0 held the base colour and the opacity.
  const standIn = (name: string): Float32Array | undefined =>
    attributeOf(primitive, name) === undefined
      ? coloursOf(accessors, required(name, colour), count)
      : undefined;
  const alphas = standIn('OPACITY')?.filter((_, i) => i % 4 === 3);
  opacities.set(alphas ?? accessors.floats(required('OPACITY'), 1, count));
  for (let i = 0; i < count; i++) opacities[i] = Math.min(Math.max(opacities[i], 0), 1);

  const baseColours = standIn('SH_DEGREE_0_COEF_0')?.filter((_, i) => i % 4 < 3);
  const coefficients = [
    baseColours?.map(coefficientFor) ?? accessors.floats(required('SH_DEGREE_0_COEF_0'), 3, count),
    ...indices.map((index) => accessors.floats(index, 3, count)),
  ];
  let at = 0;
  for (let splat = 0; splat < count; splat++) {
    for (const rgb of coefficients) {
      for (let channel = 0; channel < 3; channel++) harmonics[at++] = rgb[3 * splat + channel];
    }
  }
  return splats;
}

/** Whether the primitive's colours are linear. Refuses what cannot be drawn as an ellipse. */
function checkSettings({ extensions }: Primitive, notes: Set<string>): boolean {
  const settings = extensions?.KHR_gaussian_splatting;
  if (!settings) return false;
  const { kernel, colorSpace, projection, sortingMethod } = settings;
  if (kernel !== 'ellipse') {
    throw new FileError(
      `its splats have the kernel ${quoted(kernel)}, and vitrail draws only "ellipse"`,
    );
  }
  const isLinear = ['lin_rec709_display', 'BT.709'].includes(colorSpace);
  if (!isLinear && !/srgb/i.test(colorSpace)) {
    notes.add(`the colour space ${quoted(colorSpace)} is taken as sRGB`);
  }
  if (projection !== 'perspective') notes.add(`the projection ${quoted(projection)} is ignored`);
  if (sortingMethod !== 'cameraDistance') {
    notes.add(`splats are sorted by distance, not by ${quoted(sortingMethod)}`);
  }
  return isLinear;
}

type Claim = (count: number, degree: number) => void;

/** Many nodes may show one primitive, so the running total is held against the file's size. */
function splatBudget({ storedBytes }: Asset): Claim {
  let [total, highestDegree] = [0, 0];
  return (count, degree) => {
    total += count;
    highestDegree = Math.max(highestDegree, degree);
    checkSplatCount(total, highestDegree);
    // At least a byte for each of a splat's numbers, as the tightest formats store them.
    checkUnpackedSize(total * (11 + 3 * coefficientsOf(highestDegree)), storedBytes);
  };
}

async function readPrimitive(asset: Asset, primitive: Primitive, claim: Claim, job: Job) {
  const { extensions } = primitive;
  const compressed =
    extensions?.KHR_gaussian_splatting?.extensions?.KHR_gaussian_splatting_compression_spz_2 ??
    extensions?.KHR_spz_gaussian_splats_compression;
  if (!compressed) return readAttributes(asset, primitive, claim);
  // Inside a glTF, SPZ data is in the node's own coordinates, whatever the SPZ habit is.
  const bytes = item(asset.views, compressed.bufferView, 'buffer view');
  const splats = await blame('its SPZ data', () => decodeSpz(bytes, job));
  claim(splats.count, splats.shDegree);
  return splats;
}

/** These turn a PLY half round about Z, which leaves its front towards -Z. */
const WRITES_FRONT_BACKWARDS = /^(splat-transform\b|vitrail$)/;

/** glTF calls +X left and +Z forward, as the model sees them. Its viewer faces it. */
const axesOf = ({ json: { asset } }: Asset): Axes =>
  WRITES_FRONT_BACKWARDS.test(asset.generator) ? 'LUF' : 'RUB';

export async function readGltfSplats(
  asset: Asset,
  { nodes }: NodeTree,
  shown: readonly Shown[],
  job: Job,
): Promise<Contents> {
  const { notes, companions } = asset.reading;
  const pose = restPose({ origin: vector(), nodes, skins: [] });
  const claim = splatBudget(asset);
  const pieces: SplatScene[] = [];
  let skipped = 0;
  for (const { primitive, node } of shown) {
    const isLinear = checkSettings(primitive, notes);
    const stored = await readPrimitive(asset, primitive, claim, job);
    const usable = await usableSplats(stored, job);
    skipped += stored.count - usable.count;
    const placed = await placeSplats(usable, pose.nodes[node].matrix, job);
    const { antialiasVariance = placed.antialiasVariance } = primitive.extras;
    pieces.push({
      ...placed,
      antialiasVariance,
      axes: axesOf(asset),
      up: upOf('RUB'),
      sortsByDistance: true,
      isLinear,
    });
  }
  if (pieces.some(({ isLinear }) => isLinear !== pieces[0].isLinear)) {
    notes.add("its splats are in two colour spaces, and all are blended in the first one's");
  }
  if (asset.json.animations.length > 0) notes.add('animations do not move splats');

  const scene = mergeSplats(pieces);
  const numbers = [scene.origin, scene.positions, scene.scales];
  if (!numbers.every((list) => list.every(Number.isFinite))) {
    throw new FileError('its nodes move splats too far to be drawn');
  }
  const contents = splatContents(scene, skipped);
  return { ...contents, notes: [...contents.notes, ...notes], companions: [...companions] };
}
