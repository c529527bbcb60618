// Unpacks KHR_draco_mesh_compression into plain buffer views and accessors, with Google's decoder.
import type { DecoderModule } from 'draco3d';
import { blame, FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { checkUnpackedSize } from '../bytes.ts';
import { item, type Container } from './container.ts';
import { Mode, WIDTHS, type Accessor, type Primitive } from './schema.ts';

const UNSIGNED_INT = 5125;

/** By glTF's component type: the decoder's name for it, and its size. */
const TYPES = {
  5120: ['DT_INT8', 1],
  5121: ['DT_UINT8', 1],
  5122: ['DT_INT16', 2],
  5123: ['DT_UINT16', 2],
  5125: ['DT_UINT32', 4],
  5126: ['DT_FLOAT32', 4],
} as const;

const damaged = (): FileError => new FileError('its Draco data is cut off or damaged');

const dracoOf = ({ extensions }: Primitive) => extensions?.KHR_draco_mesh_compression;

class Unpacker {
  readonly views: Uint8Array[];
  private unpackedBytes = 0;

  constructor(
    private readonly draco: DecoderModule,
    private readonly container: Container,
  ) {
    this.views = [...container.views];
  }

  /** Adds an accessor over what `fill` writes at an address in the decoder's heap. */
  private add(
    layout: Pick<Accessor, 'componentType' | 'type' | 'count' | 'normalized'>,
    fill: (bytes: number, address: number) => unknown,
  ): number {
    const { draco, container } = this;
    const byteLength = layout.count * WIDTHS[layout.type] * TYPES[layout.componentType][1];
    checkUnpackedSize((this.unpackedBytes += byteLength), container.storedBytes);
    const address = draco._malloc(byteLength);
    if (!address || !fill(byteLength, address)) throw damaged();
    const bufferView = this.views.push(draco.HEAPU8.slice(address, address + byteLength)) - 1;
    draco._free(address);
    container.json.bufferViews.push({
      buffer: 0,
      byteOffset: 0,
      byteLength,
      byteStride: undefined,
    });
    return container.json.accessors.push({ ...layout, bufferView, byteOffset: 0 }) - 1;
  }

  /** Counts are the decoder's: exporters often leave those from before compression. */
  unpack(primitive: Primitive): void {
    const { draco, container } = this;
    const { bufferView, attributes } = dracoOf(primitive)!;
    const { buffer, byteOffset, length } = item(container.views, bufferView, 'buffer view');
    const [decoder, source] = [new draco.Decoder(), new draco.DecoderBuffer()];
    source.Init(new Int8Array(buffer, byteOffset, length), length);
    const mesh = primitive.mode === Mode.points ? undefined : new draco.Mesh();
    const cloud = mesh ?? new draco.PointCloud();
    const status = mesh
      ? decoder.DecodeBufferToMesh(source, mesh)
      : decoder.DecodeBufferToPointCloud(source, cloud);
    if (!status.ok()) throw damaged();

    for (const [name, id] of Object.entries(attributes)) {
      if (!Object.hasOwn(primitive.attributes, name)) continue;
      const stated = item(container.json.accessors, primitive.attributes[name], 'accessor');
      const attribute = decoder.GetAttributeByUniqueId(cloud, id);
      if (attribute.num_components() !== WIDTHS[stated.type]) throw damaged();
      const type = draco[TYPES[stated.componentType][0]];
      primitive.attributes[name] = this.add({ ...stated, count: cloud.num_points() }, (...to) =>
        decoder.GetAttributeDataArrayForAllPoints(cloud, attribute, type, ...to),
      );
    }
    if (mesh) primitive.mode = Mode.triangles;
    primitive.indices =
      mesh &&
      this.add(
        {
          componentType: UNSIGNED_INT,
          type: 'SCALAR',
          count: 3 * mesh.num_faces(),
          normalized: false,
        },
        (...to) => decoder.GetTrianglesUInt32Array(mesh, ...to),
      );
    for (const each of [cloud, source, decoder]) draco.destroy(each);
  }
}

export async function withoutDraco(container: Container, job: Job): Promise<Container> {
  const packed = container.json.meshes.flatMap(({ primitives }) => primitives.filter(dracoOf));
  if (packed.length === 0) return container;
  // A module to itself for each file, so that its heap, which never shrinks, goes when it does.
  const { createDecoderModule } = (await import('draco3d')).default;
  const unpacker = new Unpacker(
    await createDecoderModule({ print() {}, printErr() {} }),
    container,
  );
  for (const [done, primitive] of packed.entries()) {
    await blame(`buffer view ${dracoOf(primitive)!.bufferView}`, () => {
      try {
        unpacker.unpack(primitive);
      } catch (error) {
        // Damage may also make it abort, or send it past the end of its heap.
        throw error instanceof FileError ? error : damaged();
      }
    });
    await checkpoint(job, 'Unpacking', done / packed.length);
  }
  return { ...container, views: unpacker.views };
}
