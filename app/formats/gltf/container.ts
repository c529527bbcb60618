// Opens a .gltf or .glb as far as checked JSON and the bytes of its buffer views.
import { blame, FileError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { grouped, mebibytes, quoted } from '../../core/text.ts';
import { checkUnpackedSize } from '../bytes.ts';
import type { InputFile } from '../input-file.ts';
import type { MeshReading } from '../mesh/reading.ts';
import { conform, parseJson, readText } from '../text.ts';
import { decodeMeshopt } from './meshopt.ts';
import { Gltf, Preamble } from './schema.ts';

const SUPPORTED = new Set([
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_draco_mesh_compression',
  'KHR_gaussian_splatting',
  'KHR_gaussian_splatting_compression_spz_2',
  'KHR_materials_emissive_strength',
  'KHR_materials_ior',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_materials_volume',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_spz_gaussian_splats_compression',
  'KHR_texture_basisu',
  'KHR_texture_transform',
]);

/** Finishes, lamps, metadata. A file may require them, but its shapes are whole without. */
const DISPENSABLE = /^[A-Z0-9]+_(materials?_|texture_|techniques?_|lights?_|xmp|animation_pointer)/;

/** Follows an index from the file. */
export function item<T>(list: readonly T[], index: number, noun: string): T {
  if (index < list.length) return list[index];
  throw new FileError(`it refers to ${noun} ${index}, which it does not have`);
}

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** A GLB is a header and then chunks, each with a length and a four-letter type. */
async function readChunks(file: InputFile): Promise<{ text: string; binary?: Uint8Array }> {
  const header = Buffer.from(await file.read(0, GLB_HEADER_BYTES));
  if (header.toString('latin1', 0, 4) !== 'glTF') return { text: await readText(file) };
  if (header.length < GLB_HEADER_BYTES) throw new FileError('the file is cut off in its header');
  const [version, length] = [header.readUInt32LE(4), header.readUInt32LE(8)];
  if (version !== 2) throw new FileError(`it is GLB version ${version}, and vitrail reads 2`);

  let position = GLB_HEADER_BYTES;
  async function nextChunk(type: string, limit: number): Promise<Uint8Array | undefined> {
    const start = Buffer.from(await file.read(position, CHUNK_HEADER_BYTES));
    const bytes = start.length === CHUNK_HEADER_BYTES ? start.readUInt32LE(0) : 0;
    if (file.size < length || position + start.length + bytes > file.size) {
      throw new FileError(`the file is cut off after ${grouped(file.size)} bytes`);
    }
    if (start.toString('latin1', 4) !== type) return undefined;
    if (bytes > limit) throw new FileError(`a chunk is past the limit of ${mebibytes(limit)}`);
    position += CHUNK_HEADER_BYTES + bytes;
    return file.read(position - bytes, bytes);
  }
  const json = await nextChunk('JSON', LIMITS.textBytes);
  if (!json) throw new FileError('it has no JSON chunk');
  const binary = position < length ? await nextChunk('BIN\0', LIMITS.mesh.gltfBytes) : undefined;
  // The padding should be spaces, and is sometimes zeros.
  const end = json.findLastIndex((byte) => byte !== 0) + 1;
  return { text: new TextDecoder().decode(json.subarray(0, end)), binary };
}

function checkPreamble(data: unknown, notes: Set<string>): void {
  const { asset, extensionsUsed, extensionsRequired } = conform(Preamble, data);
  const version = String(asset.version);
  if (!/^2(\.|$)/.test(version)) {
    throw new FileError(`it is glTF version ${quoted(version)}, and vitrail reads 2`);
  }
  const lacking = extensionsRequired.filter(
    (name) => !SUPPORTED.has(name) && !DISPENSABLE.test(name),
  );
  if (lacking.length > 0) {
    const names = lacking.slice(0, 5).map(quoted).join(' and ');
    throw new FileError(`it requires ${names}, which vitrail does not support`);
  }
  for (const name of [...extensionsUsed, ...extensionsRequired]) {
    if (!SUPPORTED.has(name)) notes.add(`the extension ${quoted(name)} is ignored`);
  }
}

/** The bytes that a `data:` URI holds, or nothing for any other URI. */
export function embeddedBytes(uri: string): Uint8Array | undefined {
  if (!/^data:/i.test(uri)) return undefined;
  const comma = uri.indexOf(',');
  if (!uri.slice(0, comma).endsWith(';base64')) throw new FileError('its data is not in base64');
  return Buffer.from(uri.slice(comma + 1), 'base64');
}

/** URIs should be percent-encoded. This leaves a stray percent sign as it is. */
export const fileNameOf = (uri: string): string =>
  uri.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());

const meshoptOf = ({ extensions }: Gltf['bufferViews'][number]) =>
  extensions?.KHR_meshopt_compression ?? extensions?.EXT_meshopt_compression;

async function readBuffers(json: Gltf, binary: Uint8Array | undefined, reading: MeshReading) {
  const buffers: (Uint8Array | undefined)[] = [];
  let bytesLeft: number = LIMITS.mesh.gltfBytes;
  // A buffer that only stands in for compressed views need not exist.
  const used = new Set(json.bufferViews.map((view) => (meshoptOf(view) ?? view).buffer));
  for (const [index, { uri }] of json.buffers.entries()) {
    let bytes = index === 0 ? binary : undefined;
    if (uri !== undefined && used.has(index)) {
      const readFile = (file: InputFile) => file.readAll(bytesLeft);
      bytes = await blame(
        `buffer ${quoted(uri)}`,
        () => embeddedBytes(uri) ?? reading.withSideFile(fileNameOf(uri), readFile),
      );
    }
    bytesLeft -= bytes?.length ?? 0;
    buffers.push(bytes);
  }
  return buffers;
}

export interface Container {
  readonly json: Gltf;
  readonly views: readonly Uint8Array[];
  /** Of all its buffers. */
  readonly storedBytes: number;
}

export async function readContainer(file: InputFile, reading: MeshReading): Promise<Container> {
  const { text, binary } = await readChunks(file);
  const data = parseJson(text);
  checkPreamble(data, reading.notes);
  const json = conform(Gltf, data);
  const buffers = await readBuffers(json, binary, reading);

  const views = json.bufferViews.map((view, index) => {
    const { buffer, byteOffset, byteLength } = meshoptOf(view) ?? view;
    const bytes = item(buffers, buffer, 'buffer');
    if (!bytes) throw new FileError(`buffer ${buffer} has no data`);
    if (byteOffset + byteLength > bytes.length) {
      throw new FileError(`buffer ${buffer} is cut off: buffer view ${index} runs past its end`);
    }
    return bytes.subarray(byteOffset, byteOffset + byteLength);
  });
  const storedBytes = buffers.reduce((sum, bytes) => sum + (bytes?.length ?? 0), 0);
  let unpackedBytes = 0;
  for (const [index, layout] of json.bufferViews.map(meshoptOf).entries()) {
    if (!layout) continue;
    checkUnpackedSize((unpackedBytes += layout.count * layout.byteStride), storedBytes);
    views[index] = await blame(`buffer view ${index}`, () => decodeMeshopt(views[index], layout));
  }
  return { json, views, storedBytes };
}
