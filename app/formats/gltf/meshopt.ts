import { FileError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Meshopt } from './schema.ts';

/** The decoder takes these rules of the extension on trust. */
function isAllowed({ mode, filter, byteStride, count }: Meshopt): boolean {
  if (count * byteStride >= LIMITS.mesh.gltfBytes) return false;
  if (mode !== 'ATTRIBUTES') {
    const isWhole = mode === 'INDICES' || count % 3 === 0;
    return isWhole && filter === 'NONE' && (byteStride === 2 || byteStride === 4);
  }
  if (filter === 'NONE' || filter === 'EXPONENTIAL') return byteStride % 4 === 0;
  return byteStride === 8 || (byteStride === 4 && filter !== 'QUATERNION');
}

export async function decodeMeshopt(packed: Uint8Array, layout: Meshopt): Promise<Uint8Array> {
  const { count, byteStride, mode, filter } = layout;
  if (!isAllowed(layout)) throw new FileError('its count or stride does not suit its meshopt mode');
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const bytes = new Uint8Array(count * byteStride);
  try {
    MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, packed, mode, filter);
  } catch {
    throw new FileError('its meshopt data is cut off or damaged');
  }
  return bytes;
}
