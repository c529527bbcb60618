import { openTogether } from '../../app/formats/open-together.ts';
import { drawLayers } from '../../app/headless/picture.ts';
import { withVulkan } from '../../app/headless/session.ts';
import { decodeBlock } from '../../app/inspector/blocks.ts';
import { Inspector } from '../../app/inspector/inspector.ts';
import { traceCalls, VK } from '../../app/native/vulkan.ts';
import { Display } from '../../app/native/window.ts';
import { loaderFor } from '../../app/project/loader.ts';
import { composeShot } from '../../app/project/shot.ts';
import { seenByEyes } from '../../app/stepper/guest.ts';
import { expectNear, maxDifference, pixelAt } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { randomSplats } from '../support/splats.ts';

const size = { width: 96, height: 64 };
const sceneOf = async (...paths) => (await openTogether(paths, {}, {})).scene;

function inspect(scene, { views = 1, hasDisplay = false, ...options }, use) {
  const single = composeShot(scene, { size, ...options });
  const shot = { ...single, view: seenByEyes(single, views) };
  return withVulkan({ validate: true }, async (scope, device) => {
    const request = { ...device, display: hasDisplay ? new Display(scope) : undefined };
    return use(
      await Inspector.open(scope, request, { ...shot, loader: loaderFor(scene, options) }),
      shot,
    );
  });
}

const cloud = fileWith('cloud.xyz', '0 0 0\n1 0 0\n0 1 0\n1 1 1\n');

test.each([
  ['splats by tiles', () => randomSplats(200), { splatPath: 'tiles' }],
  ['splats by blending', () => randomSplats(200), { splatPath: 'blend', views: 2 }],
  ["splats' depth", () => randomSplats(200), { mode: 'depth' }],
  ['points', () => sceneOf(cloud), { views: 2 }],
  ['a mesh', () => sceneOf('demo:mesh'), { background: [0, 0, 0, 0] }],
  ['a map', () => sceneOf('demo:tiles'), { views: 2 }],
  ['a mesh with points', () => sceneOf('demo:triangle', cloud), {}],
])("after the last command of %s, every layer is render's", async (_, open, options) => {
  const scene = await open();
  const [{ colour }, shot] = await inspect(scene, options, async (inspector, shot) => {
    // Looking part of the way through, at the first few changes, must leave the rest unharmed.
    const changes = inspector.commands.filter(({ index }) => inspector.changesTarget(index));
    for (const { index } of changes.slice(0, 3)) await inspector.after(index);
    return [await inspector.after(inspector.commands.length - 1), shot];
  });
  const rendered = await drawLayers(scene, shot, { ...options, validate: true });
  expect(colour.map((layer, index) => maxDifference(layer, rendered[index]))).toEqual(
    rendered.map(() => 0),
  );
  expect(new Set(colour[0].pixels).size).toBeGreaterThan(2);
});

describe('two squares, a red one 4 away and then a green one 2 away, over the right of it', () => {
  const square = (left, right, z) =>
    `v ${left} -9 ${z}\nv ${right} -9 ${z}\nv ${right} 9 ${z}\nv ${left} 9 ${z}\nf -4 -3 -2 -1\n`;
  const folder = folderWith({
    'two.mtl':
      'newmtl red\nKd 0 0 0\nKs 0 0 0\nKe 1 0 0\nnewmtl green\nKd 0 0 0\nKs 0 0 0\nKe 0 1 0\n',
    'two.obj': `mtllib two.mtl\nusemtl red\n${square(-9, 9, 0)}usemtl green\n${square(0, 9, 2)}`,
  });
  const camera = {
    eye: [0, 0, 4],
    target: [0, 0, 0],
    up: [0, 1, 0],
    near: 0.5,
    background: [0, 0, 1, 1],
  };
  const withSquares = async (options, use) =>
    inspect(await sceneOf(`${folder}/two.obj`), { ...camera, ...options }, use);
  const named = ({ commands }, name) => commands.filter((each) => each.name.startsWith(name));

  test('the attachments are as each command leaves them', () =>
    withSquares({}, async (inspector) => {
      const [begin] = named(inspector, 'vkCmdBeginRendering');
      const [red, green] = named(inspector, 'vkCmdDraw');
      expect(await inspector.after(begin.index - 1)).toEqual({});
      // Depth is reversed: the near distance over the distance.
      for (const [index, colour, depth] of [
        [red.index - 1, [0, 0, 255, 255], 0],
        [red.index, [255, 0, 0, 255], 0.5 / 4],
        [green.index - 1, [255, 0, 0, 255], 0.5 / 4],
        [green.index, [0, 255, 0, 255], 0.5 / 2],
      ]) {
        const snapshot = await inspector.after(index);
        // Loosely, since lighting adds a little white.
        expectNear(pixelAt(snapshot.colour[0], 80, 32), colour, 100);
        expect(snapshot.depth[0].values[32 * size.width + 80]).toBeCloseTo(depth, 5);
      }
    }));

  test('the frame is named passes and steps, in words, and a draw has its state', () =>
    withSquares({}, async (inspector) => {
      const parts = inspector.passes.map(({ name, on }) => `${name} ${on}`);
      expect(parts).toEqual(expect.arrayContaining(['pose host', 'draw device', 'submit host']));
      expect(
        inspector.passes.flatMap(({ commands }) => commands.map(({ index }) => index)),
      ).toEqual([...inspector.commands.keys()]);
      expect(inspector.commands.map(({ summary }) => summary)).toContain(
        "picture: UNDEFINED to COLOR_ATTACHMENT, after the last frame's read",
      );
      expect(JSON.stringify(inspector.passes)).not.toMatch(/0x[0-9a-f]/);
      expect(named(inspector, 'vkCmdDraw')[0]).toMatchObject({
        shaders: ['mesh/mesh.vert', 'mesh/mesh.frag'],
        pipeline: { viewport: '96x64', blending: 'off', depth: expect.stringContaining('GREATER') },
        resources: { cameras: expect.stringContaining('UNIFORM_BUFFER_DYNAMIC: "cameras"') },
        uniforms: { cameras: expect.anything() },
      });
    }));

  test('the timeline has two frames in flight, and each signal meets its wait', () =>
    withSquares({ hasDisplay: true }, async (inspector) => {
      const lines = (await inspector.timeline()).map(
        ({ kind, from, to, signalledBy, awaitedBy }) =>
          `${kind}: ${from} ${signalledBy.frame} to ${to} ${awaitedBy.frame}`,
      );
      const frame = (n) => [
        `submit: host ${n} to queue ${n}`,
        `semaphore: swapchain ${n} to queue ${n}`,
        `semaphore: queue ${n} to swapchain ${n}`,
      ];
      expect(lines).toEqual([...frame(1), ...frame(2), 'fence: queue 1 to host 3', ...frame(3)]);
    }));
});

test("on a GPU's path, where a quick frame would skip a pass, each replay is the same frame", async () => {
  const stop = traceCalls(({ name }, proceed) => {
    const output = proceed();
    if (name === 'vkGetPhysicalDeviceProperties2')
      output.properties.deviceType = VK.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    return output;
  });
  // With the clock stopped, every frame counts as quick.
  const { now } = performance;
  performance.now = () => 1;
  try {
    const scene = randomSplats(4000);
    const [passes, { colour }, shot] = await inspect(
      scene,
      { size: { width: 640, height: 480 } },
      async (inspector, shot) => [
        inspector.passes.map(({ name }) => name),
        await inspector.after(inspector.commands.length - 1),
        shot,
      ],
    );
    expect(passes).toContain('measure');
    expect(maxDifference(colour[0], (await drawLayers(scene, shot, { validate: true }))[0])).toBe(
      0,
    );
  } finally {
    performance.now = now;
    stop();
  }
});

test('a dispatch has its push constants, by the names in its shader', () =>
  inspect(randomSplats(10), { splatPath: 'tiles', near: 0.125 }, async ({ commands }) => {
    expect(commands.findLast(({ name }) => name === 'vkCmdDispatch')).toMatchObject({
      pushConstants: { near: 0.125, skipped: 0 },
      resources: { picture: expect.stringContaining('STORAGE_IMAGE: "picture", 96x64') },
    });
  }));

test('a block is decoded by its offsets and strides', () => {
  const float = { scalar: 'float', length: 1, bytes: 4 };
  const members = [
    { name: 'count', offset: 0, type: { scalar: 'int', length: 1, bytes: 4 } },
    { name: 'spaced', offset: 16, type: { element: float, count: 2, stride: 16, bytes: 32 } },
  ];
  const data = new DataView(Float32Array.of(0, 9, 9, 9, 0.1, 9, 9, 9, Infinity).buffer);
  data.setInt32(0, -3, true);
  expect(decodeBlock({ members, bytes: 48 }, data)).toEqual({
    count: -3,
    spaced: [0.1, 'Infinity'],
  });
});
