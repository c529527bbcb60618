import { join } from 'node:path';
import { openScene } from '../../../app/formats/open.ts';
import { poseAt } from '../../../app/scene/mesh-pose.ts';
import { boundsOf } from '../../../app/scene/positions.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import { fuzz } from '../../support/fuzz.ts';
import { atCorners, checkDrawable, rounded, TEXELS, tinyPng } from '../mesh/support.ts';
import { Fixture } from './fixture.ts';

const geometryOf = async (fixture) => (await fixture.open()).scene.parts[0].geometry;
const inWorld = ({ positions, origin }) =>
  rounded(Array.from(positions, (value, i) => value + origin[i % 3]));

async function textured(use = {}) {
  const fixture = new Fixture();
  const primitive = Object.assign(fixture.mesh(), { material: 0 });
  primitive.attributes.TEXCOORD_0 = fixture.accessor([0, 0, 1, 0, 0, 1], 2);
  primitive.attributes.TEXCOORD_1 = fixture.accessor([5, 5, 6, 5, 5, 6], 2);
  Object.assign(fixture.json, {
    images: [{ bufferView: fixture.view(await tinyPng()) }],
    samplers: [{ magFilter: 9728, minFilter: 9985, wrapS: 33071, wrapT: 33648 }],
    textures: [{ source: 0, sampler: 0 }],
    materials: [
      { pbrMetallicRoughness: { metallicFactor: 0, baseColorTexture: { index: 0, ...use } } },
    ],
  });
  return fixture;
}

/** Textured, skinned, morphed and animated, with a sparse accessor and a variant. */
async function everything() {
  const fixture = await textured();
  const [primitive] = fixture.json.meshes[0].primitives;
  primitive.indices = fixture.accessor(Uint8Array.of(0, 1, 2), 1);
  primitive.attributes.JOINTS_0 = fixture.accessor(
    Uint8Array.of(0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0),
    4,
  );
  primitive.attributes.WEIGHTS_0 = fixture.accessor([1, 0, 0, 0, 1, 3, 0, 0, 2, 0, 0, 0], 4);
  const indices = { bufferView: fixture.view(Uint8Array.of(2)), componentType: 5121 };
  const sparse = {
    count: 1,
    indices,
    values: { bufferView: fixture.view(Float32Array.of(0, 0, 4)) },
  };
  primitive.targets = [
    {
      POSITION:
        fixture.json.accessors.push({ componentType: 5126, count: 3, type: 'VEC3', sparse }) - 1,
    },
  ];
  primitive.extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
  fixture.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Bumpy' }] } };
  fixture.json.materials.push({
    normalTexture: { index: 0, texCoord: 1 },
    extensions: { KHR_materials_transmission: { transmissionFactor: 1 } },
  });
  const input = fixture.accessor([0, 2], 1);
  Object.assign(fixture.json, {
    scenes: [{ nodes: [0, 2] }],
    nodes: [
      { mesh: 0, skin: 0, weights: [0.5], translation: [99, 0, 0] },
      { translation: [0, 8, 0] },
      { children: [1], translation: [1, 0, 0] },
    ],
    skins: [{ joints: [2, 1] }],
    animations: [
      {
        samplers: [
          { input, output: fixture.accessor([0, 0, 0, 0, 6, 0], 3) },
          { input, output: fixture.accessor([1, 0], 1), interpolation: 'STEP' },
        ],
        channels: [
          { sampler: 0, target: { node: 1, path: 'translation' } },
          { sampler: 1, target: { node: 0, path: 'weights' } },
        ],
      },
    ],
  });
  return fixture;
}

describe('geometry', () => {
  const SQUARE = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0];

  test.each([
    ['a strip', 5, [0, 1, 2, 1, 3, 2]],
    ['a fan', 6, [0, 1, 2, 0, 2, 3]],
  ])('%s becomes a list with one winding', async (_, mode, vertices) => {
    const fixture = new Fixture();
    fixture.mesh(SQUARE).mode = mode;
    const expected = vertices.map((vertex) => SQUARE.slice(3 * vertex, 3 * vertex + 3));
    expect(atCorners(await geometryOf(fixture), 'positions')).toEqual(expected);
  });

  test('interleaved and quantised attributes are unpacked', async () => {
    const fixture = new Fixture();
    const primitive = fixture.mesh(Int16Array.of(-32768, 0, 0, 7, 32767, 0, 0, 7, 0, 16384, 0, 7));
    Object.assign(fixture.json.accessors[0], { count: 3, normalized: true });
    fixture.json.bufferViews[0].byteStride = 8;
    const colours = Uint8Array.of(255, 0, 0, 0, 51, 0, 0, 0, 102);
    primitive.attributes.COLOR_0 = fixture.accessor(colours, 3, { normalized: true });
    const geometry = await geometryOf(fixture);
    expect(rounded(geometry.positions)).toEqual([-1, 0, 0, 1, 0, 0, 0, 0.5, 0]);
    expect(rounded(geometry.colours)).toEqual([1, 0, 0, 1, 0, 0.2, 0, 1, 0, 0, 0.4, 1]);
  });

  test.each([
    ['points', 0, [0, 1, 2, 3]],
    ['lines', 1, [0, 1, 2, 3]],
    ['lines', 2, [0, 1, 1, 2, 2, 3, 3, 0]],
    ['lines', 3, [0, 1, 1, 2, 2, 3]],
  ])('%s come from mode %i', async (topology, mode, vertices) => {
    const fixture = new Fixture();
    const faces = fixture.mesh(SQUARE);
    fixture.json.meshes[0].primitives = [{ ...faces, mode }, faces];
    const geometry = await geometryOf(fixture);
    expect(geometry.topology).toBe(topology);
    const expected = vertices.map((vertex) => SQUARE.slice(3 * vertex, 3 * vertex + 3));
    expect(atCorners(geometry, 'positions')).toEqual(expected);
  });

  test('points alone are a cloud, where their node puts them', async () => {
    const fixture = new Fixture();
    const primitive = Object.assign(fixture.mesh([1, 2, 3]), { mode: 0 });
    primitive.attributes.COLOR_0 = fixture.accessor([1, 0.214, 0], 3);
    fixture.json.nodes[0].scale = [2, 2, 2];
    const { scene } = await fixture.open();
    expect([scene.kind, ...inWorld(scene), ...scene.colours]).toEqual([
      'points',
      2,
      4,
      6,
      255,
      127,
      0,
    ]);
  });

  test('unused vertices and NaN triangles do not reach the bounds', async () => {
    const fixture = new Fixture();
    const primitive = fixture.mesh([0, 0, 0, 1, 0, 0, 0, 1, 0, 50, 50, 50, NaN, 0, 0]);
    primitive.indices = fixture.accessor(Uint16Array.of(0, 1, 2, 0, 3, 4), 1);
    const { scene, notes } = await fixture.open();
    expect(boundsOf(scene.positions, scene.origin).max).toEqual([1, 1, 0]);
    expect(notes).toEqual(['skipped triangles with NaN or infinite corners']);
  });
});

describe('nodes', () => {
  test('a mirroring matrix under a far parent keeps millimetres', async () => {
    const fixture = new Fixture();
    fixture.mesh();
    fixture.json.nodes = [
      { mesh: 0, matrix: [0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0.001, 0, 0, 1] },
      { children: [0], translation: [6378137, 0, 0] },
      { mesh: 0 },
    ];
    fixture.json.scenes = [{ nodes: [1] }];
    const { scene } = await fixture.open();
    expect(inWorld(scene)).toEqual([6378137.001, 0, 0, 6378137.001, 2, 0, 6378140.001, 0, 0]);
  });

  test('a sheared matrix is noted', async () => {
    const fixture = new Fixture();
    fixture.mesh();
    fixture.json.nodes[0].matrix = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    expect((await fixture.open()).notes).toEqual([expect.stringMatching(/shear/)]);
  });

  test('instances share one geometry', async () => {
    const fixture = new Fixture();
    fixture.mesh();
    const attributes = { TRANSLATION: fixture.accessor([0, 0, 1, 0, 0, 2], 3) };
    fixture.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
    const { scene } = await fixture.open();
    expect(scene.parts[1].geometry).toBe(scene.parts[0].geometry);
    expect(inWorld(scene).filter((_, i) => i % 3 === 2)).toEqual([1, 1, 1, 2, 2, 2]);
  });

  test('a skin, with its weights normalised, places morphed vertices instead of their node', async () => {
    const fixture = await everything();
    fixture.json.animations = [];
    const { scene } = await fixture.open();
    expect(inWorld(scene)).toEqual([1, 0, 0, 2, 6, 0, 1, 9, 2]);
  });

  test('animations reach their nodes, and one that clashes waits to be chosen', async () => {
    const fixture = await everything();
    const [first] = fixture.json.animations;
    const moveRoot = { sampler: 0, target: { node: 2, path: 'translation' } };
    fixture.json.animations.push({ ...first, name: 'Run' }, { ...first, channels: [moveRoot] });
    const { scene } = await fixture.open();
    const pose = poseAt(scene, 1);
    expect(scene.duration).toBe(2);
    expect(pose.skins[0][1][13] + scene.origin[1]).toBe(3 + 3);
    expect(pose.nodes[scene.parts[0].node].morphWeights).toEqual([1]);
    expect(scene.channels).toHaveLength(3);
    expect(scene.animations.map(({ name }) => name)).toEqual(['0', 'Run', '2']);
  });
});

describe('materials', () => {
  test('a texture keeps its texels and its sampler', async () => {
    const { image, sampler } = (await (await textured()).open()).scene.parts[0].material.texture;
    expect([...image.pixels]).toEqual(TEXELS);
    expect(sampler).toEqual({
      ...{ magnify: 'nearest', minify: 'linear', mipmaps: 'nearest' },
      ...{ addressU: 'clamp', addressV: 'mirror' },
    });
  });

  test('a texture picks its set of coordinates', async () => {
    expect(rounded((await geometryOf(await textured({ texCoord: 1 }))).uvs)).toEqual([
      5, 5, 6, 5, 5, 6,
    ]);
  });

  test('a texture transform scales, turns and then moves', async () => {
    const transform = { offset: [0, 1], rotation: Math.PI / 2, scale: [0.5, 0.25] };
    const fixture = await textured({ extensions: { KHR_texture_transform: transform } });
    // A quarter turn takes +u to -v, which is up the image.
    expect(rounded((await geometryOf(fixture)).uvs)).toEqual([0, 1, 0, 0.5, 0.25, 1]);
  });

  test('settings are read, and what is not drawn is noted', async () => {
    const fixture = await textured();
    Object.assign(fixture.json.materials[0], {
      ...{ alphaMode: 'MASK', alphaCutoff: 0.25, doubleSided: true, normalTexture: { index: 0 } },
      emissiveFactor: [0.1, 0, 0.2],
      extensions: { KHR_materials_emissive_strength: { emissiveStrength: 2 } },
    });
    fixture.json.extensionsRequired = ['KHR_materials_sheen'];
    const { scene, notes } = await fixture.open();
    expect(scene.parts[0].material).toMatchObject({
      ...{ alphaMode: 'mask', alphaCutoff: 0.25, isDoubleSided: true, isUnlit: false },
      emissive: [0.2, 0, 0.4],
    });
    expect(notes).toEqual(['the extension "KHR_materials_sheen" is ignored']);
  });

  test('glass and its maps are read, each with its own coordinates', async () => {
    const fixture = await textured();
    const volume = {
      thicknessFactor: 4,
      attenuationDistance: 2,
      attenuationColor: [1, Math.exp(-1), 1],
    };
    Object.assign(fixture.json.materials[0], {
      occlusionTexture: { index: 0, texCoord: 1, strength: 0.5 },
      extensions: {
        KHR_materials_ior: { ior: 3 },
        KHR_materials_transmission: { transmissionFactor: 0.75, transmissionTexture: { index: 0 } },
        KHR_materials_volume: { ...volume, thicknessTexture: { index: 0, texCoord: 1 } },
      },
    });
    const [{ material, geometry }] = (await fixture.open()).scene.parts;
    expect(material).toMatchObject({
      ...{ transmission: 0.75, occlusionStrength: 0.5, reflectance: [0.25, 0.25, 0.25] },
      ...{
        occlusionTexture: { uvSet: 1 },
        transmissionTexture: { uvSet: 0 },
        thicknessTexture: { uvSet: 1 },
      },
    });
    expect(rounded([...material.absorption, ...geometry.uvs1])).toEqual([
      0, 2, 0, 5, 5, 6, 5, 5, 6,
    ]);
  });

  test.each([true, false])(
    'tangents are made, and part at a mirror seam (normals: %s)',
    async (hasNormals) => {
      const fixture = await textured();
      // The image stands upright on the right triangle, and is mirrored on the left.
      const primitive = Object.assign(fixture.mesh([0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0]), {
        material: 0,
      });
      primitive.indices = fixture.accessor(Uint8Array.of(0, 1, 2, 0, 2, 3), 1);
      primitive.attributes.TEXCOORD_0 = fixture.accessor([0, 1, 1, 1, 0, 0, 1, 1], 2);
      if (hasNormals)
        primitive.attributes.NORMAL = fixture.accessor(Array(4).fill([0, 0, 1]).flat(), 3);
      fixture.json.materials[0].normalTexture = { index: 0 };
      expect(atCorners(await geometryOf(fixture), 'tangents')).toEqual([
        ...Array(3).fill([1, 0, 0, 1]),
        ...Array(3).fill([-1, 0, 0, -1]),
      ]);
    },
  );

  test('a variant changes the materials that it maps, and names are made distinct', async () => {
    const fixture = await textured();
    fixture.json.materials.push({ ...fixture.json.materials[0], doubleSided: true }, {});
    const mappings = [
      { material: 1, variants: [1] },
      { material: 2, variants: [2] },
    ];
    fixture.json.meshes[0].primitives[0].extensions = { KHR_materials_variants: { mappings } };
    fixture.json.extensions = {
      KHR_materials_variants: { variants: [{ name: 'a' }, { name: 'a' }, {}] },
    };
    const {
      parts: [own],
      variants,
    } = (await fixture.open()).scene;
    expect(variants.map(({ name }) => name)).toEqual(['a', 'a (1)', '2']);
    const [same, sided, bare] = variants.map(({ parts }) => parts[0]);
    expect(same).toBe(own);
    expect(sided.geometry).toBe(own.geometry);
    expect([sided.material.isDoubleSided, bare.material.texture]).toEqual([true, undefined]);
  });
});

describe('files beside the model', () => {
  test('as Windows saves them, they give the same scene as a GLB', async () => {
    const fixture = await textured();
    const clean = await fixture.open();
    fixture.json.images = [{ uri: 'Été 100%\\PEAU.png' }];
    const folder = folderWith({
      'Mon modèle.GLTF': `\ufeff${fixture.text('donn%C3%A9es%20a.bin').replaceAll('\n', '\r\n')}`,
      'données a.bin': fixture.binary,
      'Été 100%/peau.png': await tinyPng(),
    });
    const { scene, notes, companions } = await openScene(join(folder, 'Mon modèle.GLTF'));
    expect(scene).toEqual(clean.scene);
    expect(notes).toEqual([]);
    expect(companions).toEqual([join(folder, 'données a.bin'), join(folder, 'Été 100%/peau.png')]);
  });

  test('a missing texture is a note, and a missing buffer an error', async () => {
    const fixture = await textured();
    fixture.json.images = [{ uri: 'gone.png' }];
    expect((await fixture.open()).notes).toEqual([
      'skipped texture "gone.png": no such file or folder',
    ]);
    await expect(openScene(fileWith('a.gltf', fixture.text('gone.bin')))).rejects.toThrow(
      /buffer "gone.bin": no such file/,
    );
  });

  test('a URI with a scheme is refused', async () => {
    const fixture = await textured();
    await expect(openScene(fileWith('a.gltf', fixture.text('urn:example:data')))).rejects.toThrow(
      /reads only local files/,
    );
  });
});

describe('bad files get their true cause', () => {
  test.each([
    [
      /requires "EXT_unheard_of_packing"/,
      (json) => (json.extensionsRequired = ['EXT_unheard_of_packing']),
    ],
    [/glTF version "1.0"/, (json) => (json.asset.version = '1.0')],
    [/accessor 0 claims 4,000,000,000 items/, (json) => (json.accessors[0].count = 4e9)],
    [/would unpack to/, (json) => (json.accessors.find(({ sparse }) => sparse).count = 4e9)],
    [/has 2 items where 3 are needed/, (json) => (json.accessors[1].count = 2)],
    [/buffer view 0 runs past its end/, (json) => (json.bufferViews[0].byteLength = 1e6)],
    [/nodes form a loop/, (json) => (json.nodes[1].children = [2])],
    [/node 1 has more than one parent/, (json) => (json.nodes[0].children = [1])],
    [/refers to material 4/, (json) => (json.meshes[0].primitives[0].material = 4)],
    [/follows joint 1, and skin 0 has only 1/, (json) => json.skins[0].joints.pop()],
    [/holds no triangles/, (json) => (json.scenes[0].nodes = [2])],
    [/too far apart/, (json) => (json.nodes[1].scale = [1e300, 1, 1])],
  ])('%s', async (cause, spoil) => {
    const fixture = await everything();
    spoil(fixture.json);
    await expect(fixture.open()).rejects.toMatchObject({
      exitStatus: 1,
      message: expect.stringMatching(cause),
    });
  });

  test('a GLB that is cut off', async () => {
    const path = fileWith('a.glb', (await everything()).glb().subarray(0, -9));
    await expect(openScene(path)).rejects.toThrow(/the file is cut off/);
  });

  test('fuzzed glTF', async () =>
    fuzz(fileWith('a.gltf', ''), (await everything()).text(), { use: checkDrawable }));
  test('fuzzed GLB', async () =>
    fuzz(fileWith('a.glb', ''), (await everything()).glb(), { use: checkDrawable }));
});
