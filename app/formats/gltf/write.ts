// Writes splats as a GLB with KHR_gaussian_splatting. Each attribute is streamed straight from the
// scene, where a glTF library would hold two more copies of it.
import { FileError } from '../../core/errors.ts';
import { mebibytes } from '../../core/text.ts';
import { partOf } from '../../scene/batches.ts';
import { boundsOf } from '../../scene/positions.ts';
import { coefficientsOf, type SplatScene } from '../../scene/splats.ts';
import { notesOf } from '../splat-contents.ts';
import { writeRecords, type Writer } from '../writer.ts';

const EXTENSION = 'KHR_gaussian_splatting';
const [FLOAT, ARRAY_BUFFER, POINTS] = [5126, 34962, 0];
const MOST_GLB_BYTES = 2 ** 32 - 1;

/** `width` floats for each splat, found every `stride` in `values` from `offset` on. */
interface Attribute {
  readonly name: string;
  readonly width: number;
  readonly values: Float32Array;
  readonly stride: number;
  readonly offset: number;
}

function attributesOf(scene: SplatScene): Attribute[] {
  const whole = (name: string, width: number, values: Float32Array): Attribute => ({
    name,
    width,
    values,
    stride: width,
    offset: 0,
  });
  const coefficients = coefficientsOf(scene.shDegree);
  const harmonics = Array.from({ length: coefficients }, (_, index) => {
    const band = Math.floor(Math.sqrt(index));
    const name = `${EXTENSION}:SH_DEGREE_${band}_COEF_${index - band * band}`;
    return { ...whole(name, 3, scene.harmonics), stride: 3 * coefficients, offset: 3 * index };
  });
  return [
    whole('POSITION', 3, scene.positions),
    whole(`${EXTENSION}:ROTATION`, 4, scene.rotations),
    whole(`${EXTENSION}:SCALE`, 3, scene.scales),
    whole(`${EXTENSION}:OPACITY`, 1, scene.opacities),
    ...harmonics,
  ];
}

function documentOf(scene: SplatScene, attributes: readonly Attribute[]) {
  const { count, origin, antialiasVariance } = scene;
  let byteLength = 0;
  const bufferViews = attributes.map(({ width }) => {
    const view = { buffer: 0, byteOffset: byteLength, byteLength: 4 * width * count };
    byteLength += view.byteLength;
    return { ...view, target: ARRAY_BUFFER };
  });
  const accessors = attributes.map(({ name, width }, bufferView) => ({
    bufferView,
    componentType: FLOAT,
    count,
    type: width === 1 ? 'SCALAR' : `VEC${width}`,
    ...(name === 'POSITION' && boundsOf(scene.positions)),
  }));
  const colorSpace = scene.isLinear ? 'lin_rec709_display' : 'srgb_rec709_display';
  const primitive = {
    mode: POINTS,
    attributes: Object.fromEntries(attributes.map(({ name }, index) => [name, index])),
    extensions: { [EXTENSION]: { kernel: 'ellipse', colorSpace } },
    extras: antialiasVariance && { antialiasVariance },
  };
  return {
    asset: { version: '2.0', generator: 'vitrail convert' },
    extensionsUsed: [EXTENSION],
    scene: 0,
    scenes: [{ nodes: [0] }],
    // JSON's numbers are doubles, so a geo-referenced origin survives here.
    nodes: [{ mesh: 0, translation: origin.some(Boolean) ? origin : undefined }],
    meshes: [{ primitives: [primitive] }],
    accessors,
    bufferViews,
    buffers: [{ byteLength }],
  };
}

function chunkHeader(type: string, bytes: number): Buffer {
  const header = Buffer.from(`\0\0\0\0${type}`);
  header.writeUInt32LE(bytes);
  return header;
}

/** The scene must be of degree 3 at most. */
export const writeGlb: Writer = async (scene, { write, job }) => {
  const attributes = attributesOf(scene);
  const document = documentOf(scene, attributes);
  const text = JSON.stringify(document);
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const binaryBytes = document.buffers[0].byteLength;
  const start = Buffer.from('glTF\x02\0\0\0\0\0\0\0');
  const total = start.length + 8 + json.length + 8 + binaryBytes;
  if (total > MOST_GLB_BYTES) {
    throw new FileError(
      `it would be ${mebibytes(total)}, and a GLB ends at 4 GiB; lower --sh-degree, or crop`,
    );
  }
  start.writeUInt32LE(total, 8);
  await write(
    Buffer.concat([
      start,
      chunkHeader('JSON', json.length),
      json,
      chunkHeader('BIN\0', binaryBytes),
    ]),
  );

  for (const [index, { width, values, stride, offset }] of attributes.entries()) {
    const to = { write, job: partOf(job, index, attributes.length) };
    await writeRecords(to, scene.count, 4 * width, (buffer, first, end) => {
      const floats = new Float32Array(buffer);
      for (let splat = first, at = 0; splat < end; splat++) {
        for (let k = 0; k < width; k++) floats[at++] = values[splat * stride + offset + k];
      }
    });
  }
  return notesOf(
    !scene.sortsByDistance &&
      'glTF sorts splats by distance, not depth, which changes the picture a little',
    scene.antialiasVariance !== undefined &&
      'glTF has no anti-aliasing flag, so only vitrail will find the one in its extras',
  );
};
