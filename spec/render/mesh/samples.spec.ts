import { combineScenes } from '../../../app/scene/group.ts';
import { drawLayers, withRenderer } from '../../../app/headless/picture.ts';
import { traceCalls } from '../../../app/native/calls.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { assembleMesh } from '../../../app/scene/mesh-assembly.ts';
import { cloudOf, explain, reference } from '../../reference/support.ts';
import { draw, maxDifference, pixelAt } from '../../support/draw.ts';
import {
  BLACK,
  BLUE,
  drawMesh,
  expectColour,
  GREEN,
  lit,
  nodeWith,
  quad,
  RED,
  SHOT,
  spanOf,
  unlit,
  WHITE,
} from './support.ts';

const grey = (light) => [light, light, light];
const painted = (geometry, colour) => unlit(geometry, { colour: [...colour, 1] });

/** Its right edge lies this far into column 32. */
const upTo = (share, colour = WHITE) => painted(quad(-1, share / 16), colour);

describe('edges', () => {
  test.each([0.25, 0.5, 0.75])('that cover %d of a pixel give that much light', async (share) => {
    const scene = assembleMesh({ parts: [upTo(share)] });
    expectColour(await draw(scene, SHOT), 32, 16, grey(share));
    expectColour(reference(scene, SHOT), 32, 16, grey(share));
  });

  test('are hard with one sample', async () => {
    expectColour(await drawMesh({ parts: [upTo(0.25)] }, { samples: 1 }), 32, 16, BLACK);
    expectColour(await drawMesh({ parts: [upTo(0.75)] }, { samples: 1 }), 32, 16, WHITE);
  });

  test('are hard where the device has no room for samples', async () => {
    let isSamples = false;
    const stop = traceCalls(({ name, args }, proceed) => {
      const result = proceed();
      if (name === 'vkCreateImage') isSamples = args.pCreateInfo.samples > 1;
      const isRefused = name === 'vkGetImageMemoryRequirements' && isSamples;
      return isRefused ? { ...result, size: 2 ** 50 } : result;
    });
    expectColour(await drawMesh({ parts: [upTo(0.75)] }).finally(stop), 32, 16, WHITE);
  });

  test('keep their colour on a transparent background', async () => {
    const picture = await drawMesh({ parts: [upTo(0.75, RED)] }, { background: [0, 0, 0, 0] });
    expect(pixelAt(picture, 32, 16)).toEqual([255, 0, 0, 191]);
  });

  test('of two files meet with no background between them, and the probe says how', async () => {
    const halves = [upTo(0.25, RED), painted(quad(0.25 / 16, 1), GREEN)];
    const scene = combineScenes(halves.map((part) => assembleMesh({ parts: [part] })));
    const options = { ...SHOT, background: [...BLUE, 1] };
    expectColour(await draw(scene, options), 32, 8, [0.25, 0.75, 0]);
    const { samples, contributions } = explain(scene, options, 32, 8);
    expect(contributions).toMatchObject([
      { part: 1, samples: [0, 1, 3] },
      { part: 0, samples: [2] },
    ]);
    expect(samples[2]).toEqual({ at: [0.125, 0.625], linear: [1, 0, 0, 1] });
  });

  test('leave no fringe of background in front of a cloud', async () => {
    const grid = Array.from({ length: 400 }, (_, i) => [
      (i % 20) / 10 - 1,
      Math.floor(i / 20) / 10 - 1,
      -1,
    ]);
    const cloud = cloudOf(grid.flat(), {
      axes: 'RUB',
      up: [0, 1, 0],
      colours: new Uint8Array(1200).fill(255),
    });
    const scene = combineScenes([assembleMesh({ parts: [upTo(0.75, RED)] }), cloud]);
    const picture = await draw(scene, { ...SHOT, pointSize: 3 });
    expectColour(picture, 32, 16, RED);
    expect(pixelAt(picture, 33, 16)[1]).toBeGreaterThan(150);
  });
});

describe('lines and points', () => {
  const shape = (topology, ...positions) => ({
    topology,
    positions: Float32Array.from(positions),
    indices: new Uint32Array(positions.length / 3).map((_, i) => i),
  });
  const bare = (geometry, colour) => lit(geometry, { colour: [...colour, 1] });
  const scene = assembleMesh({
    parts: [
      bare(shape('lines', -1.5, 0, 0, 1.5, 0, 0), RED),
      // The middle of pixel 8,8.
      bare(shape('points', -2 + 8.5 / 16, 1 - 8.5 / 16, 0), GREEN),
      painted(quad(0, 0.25, 0.5), BLUE),
    ],
  });

  test.each([
    ['GPU', draw],
    ['reference', reference],
  ])(
    'are one and three pixels wide, unlit without normals, and hidden by faces, on the %s',
    async (_, drawOn) => {
      const picture = await drawOn(scene, SHOT);
      [BLACK, [0.5, 0, 0], [0.5, 0, 0], BLACK].forEach((colour, i) =>
        expectColour(picture, 20, 14 + i, colour),
      );
      expectColour(picture, 36, 16, BLUE);
      [BLACK, GREEN, GREEN, GREEN, BLACK].forEach((colour, i) =>
        expectColour(picture, 6 + i, 9, colour),
      );
    },
  );

  test('show on a face that they lie in, though it is drawn later', async () => {
    const outlined = assembleMesh({ parts: [scene.parts[0], painted(quad(-2, 2), BLUE)] });
    expectColour(await draw(outlined, SHOT), 20, 16, [0.5, 0, 0.5]);
    expectColour(reference(outlined, SHOT), 20, 16, [0.5, 0, 0.5]);
  });

  test('are named by the probe', () => {
    expect(explain(scene, SHOT, 8, 8).contributions).toMatchObject([{ kind: 'dot' }]);
    expect(explain(scene, SHOT, 20, 16).contributions).toMatchObject([
      { kind: 'line', samples: [0, 1] },
    ]);
  });

  test('are in each layer as in a mono picture, however far apart the eyes look', async () => {
    const from = (x) => ({ ...SHOT, eye: [x, 0.2, 2], target: [x, 0.2, 0] });
    const shots = [-3.5, 3.5].map((x) => composeShot(scene, from(x)));
    const view = { ...shots[0].view, cameras: shots.flatMap((each) => each.view.cameras) };
    const layers = await drawLayers(scene, { ...shots[0], view }, { validate: true });
    expect(maxDifference(layers[0], await draw(scene, from(-3.5)))).toBe(0);
    expect(maxDifference(layers[1], await draw(scene, from(3.5)))).toBe(0);
  });
});

describe('a scene with a choice of animations and variants', () => {
  const clip = (name, property, values) => {
    const keys = { times: Float32Array.of(0, 2), values: Float32Array.from(values) };
    return { name, duration: 2, channels: [{ node: 0, property, interpolation: 'step', ...keys }] };
  };
  const animations = [
    clip('Leap', 'translation', [-1, 0, 0, 0, 0, 0]),
    clip('Grow', 'scale', [2, 1, 1, 1, 1, 1]),
  ];
  const scene = assembleMesh({
    parts: [painted(quad(0, 0.5), WHITE)],
    nodes: [nodeWith({})],
    channels: animations[0].channels,
    animations,
    variants: [{ name: 'Red', parts: [painted(quad(0, 0.5), RED)] }],
  });

  test('follows each frame, and keeps nothing of the last choice', async () => {
    const choices = [
      {},
      { animation: 'grow', variant: 'Red' },
      { animation: 'none' },
      { animation: '0' },
    ];
    const pictures = await withRenderer(scene, SHOT, { validate: true }, (renderer) =>
      choices.map((chosen) => {
        renderer.render(composeShot(scene, { ...SHOT, ...chosen }).view);
        return renderer.capture()[0];
      }),
    );
    expect(pictures.map((each) => spanOf(each))).toEqual([
      [16, 24],
      [32, 48],
      [32, 40],
      [16, 24],
    ]);
    expectColour(pictures[1], 34, 16, RED);
    expectColour(pictures[2], 34, 16, WHITE);
    expect(maxDifference(pictures[1], reference(scene, { ...SHOT, ...choices[1] }))).toBe(0);
  });

  test('is framed as it is posed', () => {
    const middleIn = (chosen) => composeShot(scene, chosen).subject.centre[0];
    expect([{}, { animation: 'Grow' }, { animation: 'none' }].map(middleIn)).toEqual([
      -0.75, 0.5, 0.25,
    ]);
    const leaps = { ...animations[0].channels[0], interpolation: 'linear' };
    const moving = assembleMesh({ parts: scene.parts, channels: [leaps] });
    expect(composeShot(moving, { seconds: 1 }).subject.centre[0]).toBe(-0.25);
  });

  test('refuses a name that it lacks, and lists its own', () => {
    expect(() => composeShot(scene, { animation: 'Run' })).toThrow(
      'there is no animation "Run"; it has "Leap", "Grow"',
    );
    expect(() => composeShot(scene, { variant: '1' })).toThrow(/no variant "1"; it has "Red"/);
  });
});
