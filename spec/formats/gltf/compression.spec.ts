// Each file is packed by its format's own encoder.
import { join } from 'node:path';
import { jest } from '@jest/globals';
import draco3d from 'draco3d';
import { encodeToKTX2 } from 'ktx2-encoder';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { FileError } from '../../../app/core/errors.ts';
import { openScene } from '../../../app/formats/open.ts';
import { expectNear } from '../../support/draw.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import { fuzz } from '../../support/fuzz.ts';
import { atCorners, checkDrawable } from '../mesh/support.ts';
import { Fixture } from './fixture.ts';

const POSITIONS = Float32Array.of(0, 0, 0, 4, 0, 0, 0, 2, 0, 4, 2, 1);
const COLOURS = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 51, 51);
const INDICES = Uint32Array.of(0, 1, 2, 2, 1, 3);
const TRIANGLES = ['0,0,0 4,0,0 0,2,0', '0,2,0 4,0,0 4,2,1'];

/** Encoders reorder triangles, and may start each at any corner. */
function trianglesOf(geometry) {
  const corners = atCorners(geometry, 'positions').map(String);
  return [0, 3]
    .map(
      (first) =>
        [0, 1, 2]
          .map((turn) => [0, 1, 2].map((k) => corners[first + ((turn + k) % 3)]).join(' '))
          .sort()[0],
    )
    .sort();
}

const required = (fixture, name) =>
  Object.assign(fixture.json, { extensionsUsed: [name], extensionsRequired: [name] });

const withBufferBeside = (fixture) =>
  join(folderWith({ 'a.gltf': fixture.text('a.bin'), 'a.bin': fixture.binary }), 'a.bin');

const openModelBeside = (path) => openScene(join(path, '../a.gltf'));

describe('Draco', () => {
  async function packed(isCloud = false) {
    const draco = await draco3d.createEncoderModule({});
    const shape = isCloud ? new draco.PointCloud() : new draco.Mesh();
    const builder = isCloud ? new draco.PointCloudBuilder() : new draco.MeshBuilder();
    if (!isCloud) builder.AddFacesToMesh(shape, 2, INDICES);
    const attributes = {
      COLOR_0: builder.AddUInt8Attribute(shape, draco.COLOR, 4, 3, COLOURS),
      POSITION: builder.AddFloatAttribute(shape, draco.POSITION, 4, 3, POSITIONS),
    };
    const [encoder, output] = [new draco.Encoder(), new draco.DracoInt8Array()];
    const length = isCloud
      ? encoder.EncodePointCloudToDracoBuffer(shape, false, output)
      : encoder.EncodeMeshToDracoBuffer(shape, output);

    const fixture = new Fixture();
    const bufferView = fixture.view(Int8Array.from({ length }, (_, i) => output.GetValue(i)));
    // These counts are stale, as some exporters leave them.
    fixture.json.accessors = [
      { componentType: 5126, type: 'VEC3', count: 6 },
      { componentType: 5121, type: 'VEC3', count: 6, normalized: true },
    ];
    const extensions = { KHR_draco_mesh_compression: { bufferView, attributes } };
    const primitive = {
      attributes: { POSITION: 0, COLOR_0: 1 },
      mode: isCloud ? 0 : 4,
      extensions,
    };
    fixture.json.meshes = [{ primitives: [primitive] }];
    required(fixture, 'KHR_draco_mesh_compression');
    return fixture;
  }

  test('triangles keep their winding, and vertices their colours', async () => {
    const { scene, notes } = await (await packed()).open();
    const { geometry } = scene.parts[0];
    expect([trianglesOf(geometry), notes]).toEqual([TRIANGLES, []]);
    const highest = atCorners(geometry, 'positions').findIndex(([, , z]) => z === 1);
    expect(atCorners(geometry, 'colours')[highest]).toEqual([0.2, 0.2, 0.2, 1]);
  });

  test('a cloud', async () => {
    const { scene } = await (await packed(true)).open();
    expect([scene.kind, ...scene.positions]).toEqual(['points', ...POSITIONS]);
  });

  test('data that is cut off, or an attribute that is not there, is refused', async () => {
    const [short, lacking] = [await packed(), await packed()];
    short.json.bufferViews[0].byteLength = 30;
    lacking.json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.attributes.POSITION = 7;
    for (const fixture of [short, lacking])
      await expect(fixture.open()).rejects.toThrow(/buffer view 0: its Draco data is cut off/);
  });

  test('fuzzed Draco', async () => {
    const fixture = await packed();
    const options = { open: openModelBeside, use: checkDrawable, runs: 60 };
    await fuzz(withBufferBeside(fixture), fixture.binary, options);
  });
});

describe('meshopt', () => {
  async function packed(name = 'EXT_meshopt_compression') {
    await MeshoptEncoder.ready;
    const fixture = new Fixture();
    const add = (bytes, count, byteStride, mode, filter) => {
      const view = fixture.view(MeshoptEncoder.encodeGltfBuffer(bytes, count, byteStride, mode));
      const layout = { ...fixture.json.bufferViews[view], count, byteStride, mode, filter };
      const extensions = { [name]: layout };
      fixture.json.bufferViews[view] = { buffer: 1, byteLength: count * byteStride, extensions };
      return view;
    };
    const positions = MeshoptEncoder.encodeFilterExp(POSITIONS, 4, 12, 15);
    fixture.json.accessors = [
      {
        bufferView: add(positions, 4, 12, 'ATTRIBUTES', 'EXPONENTIAL'),
        componentType: 5126,
        type: 'VEC3',
        count: 4,
      },
      {
        bufferView: add(new Uint8Array(INDICES.buffer), 6, 4, 'TRIANGLES'),
        componentType: 5125,
        type: 'SCALAR',
        count: 6,
      },
    ];
    fixture.json.meshes = [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }];
    required(fixture, name);
    return fixture;
  }

  test.each(['EXT', 'KHR'])('%s, with its fallback file absent', async (prefix) => {
    const json = JSON.parse((await packed(`${prefix}_meshopt_compression`)).text());
    json.buffers.push({ uri: 'fallback.bin', byteLength: 72 });
    const { scene, notes } = await openScene(fileWith('a.gltf', JSON.stringify(json)));
    expect([trianglesOf(scene.parts[0].geometry), notes]).toEqual([TRIANGLES, []]);
  });

  test.each([
    [/would unpack to/, { count: 1e8 }],
    [/does not suit its meshopt mode/, { byteStride: 6 }],
    [/meshopt data is cut off/, { byteLength: 9 }],
  ])('%s', async (cause, spoiled) => {
    const fixture = await packed();
    Object.assign(fixture.json.bufferViews[0].extensions.EXT_meshopt_compression, spoiled);
    await expect(fixture.open()).rejects.toThrow(cause);
  });

  test('fuzzed meshopt', async () =>
    fuzz(fileWith('a.glb', ''), (await packed()).glb(), { use: checkDrawable }));
});

describe.each([
  ['ETC1S', { isUASTC: false }],
  ['UASTC', { isUASTC: true, needSupercompression: true }],
])('KTX2 in %s', (kind, settings) => {
  const [TOP, BOTTOM] = [
    [200, 40, 40, 255],
    [40, 40, 200, 128],
  ];
  let folder, image;
  beforeAll(async () => {
    const data = Uint8Array.from([...Array(16).fill(TOP), ...Array(16).fill(BOTTOM)].flat());
    const imageDecoder = () => Promise.resolve({ width: 4, height: 8, data });
    // The encoder lists its slices.
    const log = jest.spyOn(console, 'log').mockImplementation();
    image = Buffer.from(await encodeToKTX2(data, { ...settings, imageDecoder }));
    log.mockRestore();
  });
  beforeEach(() => {
    const fixture = new Fixture();
    Object.assign(fixture.mesh(), { material: 0 }).attributes.TEXCOORD_0 = fixture.accessor(
      Array(6).fill(0),
      2,
    );
    Object.assign(required(fixture, 'KHR_texture_basisu'), {
      images: [{ uri: 'a.ktx2' }],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    });
    folder = folderWith({ 'a.gltf': fixture.text(), 'a.ktx2': image });
  });

  test('has its colours and alpha, from the top down', async () => {
    const { scene, notes } = await openScene(join(folder, 'a.gltf'));
    const { width, height, pixels } = scene.parts[0].material.texture.image;
    expect([width, height, notes]).toEqual([4, 8, []]);
    expectNear([...pixels.subarray(0, 4), ...pixels.subarray(-4)], [...TOP, ...BOTTOM], 8);
  });

  test(`fuzzed ${kind} only ever adds a note`, async () => {
    async function open(path) {
      const opening = openModelBeside(path);
      await expect(opening).resolves.toBeDefined();
      // The fuzzer counts refusals, and here a refusal is a note.
      const [refusal] = (await opening).notes;
      if (refusal) throw new FileError(refusal);
      return opening;
    }
    await fuzz(join(folder, 'a.ktx2'), image, { open, runs: 40 });
  });
});
