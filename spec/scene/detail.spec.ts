import fc from 'fast-check';
import { lookAt } from '../../app/core/camera.ts';
import { buildTree, reachOf } from '../../app/scene/detail/build.ts';
import { Chooser } from '../../app/scene/detail/choose.ts';
import { Heap } from '../../app/scene/detail/heap.ts';
import { ClusterList } from '../../app/scene/detail/list.ts';
import { mergeTree } from '../../app/scene/detail/merge.ts';
import { Moment, readMoments, strideFor, writeMoments } from '../../app/scene/detail/moments.ts';
import { Sight } from '../../app/scene/detail/sight.ts';
import { Bound, levelOf, Piece, sampleOf } from '../../app/scene/detail/tree.ts';
import { allocateSplats, baseColourOf } from '../../app/scene/splats.ts';
import { randomSplats, wallOf } from '../support/splats.ts';

test('the heap gives items back by their keys', () =>
  fc.assert(
    fc.property(fc.array(fc.double({ noNaN: true }), { maxLength: 600, size: 'max' }), (keys) => {
      const heap = new Heap();
      keys.forEach((key, item) => heap.push(key, item));
      expect(keys.map(() => keys[heap.pop()] + 0)).toEqual(
        keys.map((key) => key + 0).sort((a, b) => a - b),
      );
    }),
    { numRuns: 20 },
  ));

test('a spatial tree holds each splat once, within the bounds of every node above it', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 20_000 }), fc.nat(), async (count, seed) => {
      const scene = randomSplats(count, { seed });
      scene.positions[0] = 2e7;
      const { order, levels, bounds } = await buildTree(scene, true);
      expect(order.toSorted().every((index, place) => index === place)).toBe(true);
      const isHeld = (index, place) =>
        levels.slice(0, -1).every((first, level) => {
          const own = bounds.subarray(Bound.end * (first + (place >> (7 + 2 * level))));
          const isInside = (k) =>
            own[k] <= scene.positions[3 * index + k] &&
            scene.positions[3 * index + k] <= own[Bound.max + k];
          return (
            [0, 1, 2].every(isInside) && Math.fround(reachOf(scene, index)) <= own[Bound.reach]
          );
        });
      expect(order.every(isHeld)).toBe(true);
    }),
    { numRuns: 5 },
  ));

test('in spatial order a cluster is nearly as small as it can be, in spite of a far stray', async () => {
  const scene = randomSplats(2 ** 15, { size: 0.001 });
  scene.positions[0] = 2e7;
  const { levels, bounds } = await buildTree(scene, true);
  const volumes = Array.from({ length: levels[1] }, (_, leaf) =>
    [0, 1, 2].reduce((all, k) => all * (bounds[8 * leaf + 3 + k] - bounds[8 * leaf + k]), 1),
  );
  expect(volumes.sort((a, b) => a - b)[levels[1] / 2]).toBeLessThan((1.3 * 8) / levels[1]);
});

test('a splat turned into moments and back has the same shape, a little smaller', () => {
  const [scene, back] = [randomSplats(200, { degree: 1 }), allocateSplats(1, 1)];
  const [first, second] = [0, 1].map(() => new Float64Array(strideFor(1)));
  for (let index = 0; index < scene.count; index++) {
    readMoments(scene, index, first, 0);
    writeMoments(first, 0, back, 0);
    readMoments(back, 0, second, 0);
    const size =
      first[Moment.covariance] + first[Moment.covariance + 1] + first[Moment.covariance + 2];
    for (let k = Moment.covariance; k < Moment.harmonics; k++)
      expect(second[k] / size).toBeCloseTo((0.93 ** 2 * first[k]) / size, 4);
    expect(second.subarray(Moment.harmonics)).toEqual(first.subarray(Moment.harmonics));
  }
});

test('merging keeps two colours apart, and each merged splat names a source of its own colour', async () => {
  const scene = wallOf(64, (x) => (x < 0.2 ? [1, 0, 0] : [0, 0, 1]));
  const { splats, sources } = mergeTree(scene, await buildTree(scene, true));
  const isPure = (_, i) =>
    Math.abs(
      baseColourOf(splats.harmonics[3 * i]) - baseColourOf(scene.harmonics[3 * sources[i]]),
    ) < 0.05;
  expect(splats.opacities.filter(isPure).length / splats.count).toBeGreaterThan(0.98);
});

describe('choosing', () => {
  const size = { width: 100, height: 100 };
  async function chooserFor(scene) {
    const piece = new Piece(scene, await buildTree(scene, true));
    piece.merged = mergeTree(scene, piece.tree);
    const [sight, list] = [new Sight(1), new ClusterList()];
    const object = { sight, isHidden: false, offer: (chooser) => chooser.visit(piece, 1) };
    const chooser = new Chooser([object], list, true);
    const weightsAt = (z, budget, fov = 100) => {
      sight.aim(
        [lookAt({ eye: [0, 0, z], target: [0, 0, 9], up: [0, -1, 0], fov }, size, 0.1)],
        [0, 0, 0],
        size,
      );
      chooser.choose(budget);
      return new Map(list.nodes.slice(0, list.length).map((node, i) => [node, list.weights[i]]));
    };
    return { tree: piece.tree, weightsAt };
  }
  const scene = randomSplats(40_000, { size: 0.02 });

  test('every splat in view is drawn with a weight of one in all, within the budget, by any lens', async () => {
    const { tree, weightsAt } = await chooserFor(scene);
    fc.assert(
      fc.property(fc.integer({ min: 40, max: 400 }), fc.boolean(), (budget, isLong) => {
        const weights = isLong ? weightsAt(-5000, budget, 0.05) : weightsAt(-3, budget);
        expect(weights.size).toBeLessThanOrEqual(1.1 * budget);
        expect(weights.size).toBeGreaterThan(0.2 * Math.min(budget, tree.levels[1]));
        for (let leaf = 0; leaf < tree.levels[1]; leaf++) {
          const above = tree.levels
            .slice(0, -1)
            .map((first, level) => first + (leaf >> (2 * level)));
          expect(above.reduce((sum, node) => sum + (weights.get(node) ?? 0), 0)).toBeCloseTo(1, 9);
        }
      }),
      { numRuns: 12 },
    );
  });

  test('as the camera creeps up, nodes fade into their children and none pops', async () => {
    const { tree, weightsAt } = await chooserFor(scene);
    let before = Array.from({ length: 30 }, () => weightsAt(-4, 150)).at(-1);
    const first = before;
    for (let z = -4; z < -2.2; z += 0.01) {
      const now = weightsAt(z, 150);
      for (const node of new Set([...before.keys(), ...now.keys()]))
        expect(Math.abs((now.get(node) ?? 0) - (before.get(node) ?? 0))).toBeLessThan(0.2);
      before = now;
    }
    const isNewLeaf = (node) => levelOf(tree, node) === 0 && !first.has(node);
    expect([...before.keys()].filter(isNewLeaf).length).toBeGreaterThan(3);
  });
});

test('a cloud in no order is drafted within the budget, and near it, from within and from afar', async () => {
  const size = { width: 100, height: 100 };
  const { positions } = randomSplats(200_000);
  const piece = new Piece({ positions }, await buildTree({ positions }, false));
  const [sight, list] = [new Sight(1), new ClusterList()];
  const chooser = new Chooser([{ sight, offer: (each) => each.visit(piece, 1) }], list, false);
  for (const z of [-5, 0, -5000, 0]) {
    const pose = { eye: [0, 0, z], target: [0, 0, 9], up: [0, -1, 0], fov: 60 };
    sight.aim([lookAt(pose, size, 1e-4)], [0, 0, 0], size);
    chooser.choose(120);
    expect([list.length > 20, list.length <= 132]).toEqual([true, true]);
  }
});

test('a node above the leaves samples all that is under it', async () => {
  const tree = await buildTree(randomSplats(600), false);
  const indices = new Uint32Array(128);
  expect([sampleOf(tree, 5, indices), indices[1], indices[127]]).toEqual([128, 4, 508]);
  expect([sampleOf(tree, 6, indices), indices[0]]).toEqual([22, 512]);
});
