import { seededRandom } from '../../app/core/random.ts';
import { allocateSplats, SH_C0 } from '../../app/scene/splats.ts';

/** A scene of degree 0 from plain values. */
export function splatsOf(list) {
  const scene = allocateSplats(list.length, 0);
  list.forEach(
    (
      { at, scale = [0.1, 0.1, 0.1], rotation = [0, 0, 0, 1], colour = [1, 1, 1], opacity = 1 },
      i,
    ) => {
      scene.positions.set(at, 3 * i);
      scene.scales.set(scale, 3 * i);
      scene.rotations.set(rotation, 4 * i);
      scene.opacities[i] = opacity;
      scene.harmonics.set(
        colour.map((value) => (value - 0.5) / SH_C0),
        3 * i,
      );
    },
  );
  return scene;
}

/** Splats of every shape and colour, within one unit of the origin along each axis. */
export function randomSplats(count, { degree = 0, seed = 1, size = 0.1 } = {}) {
  const random = seededRandom(seed);
  const scene = allocateSplats(count, degree);
  const fill = (array, value) => array.forEach((_, i) => (array[i] = value(i)));
  fill(scene.positions, () => 2 * random() - 1);
  fill(scene.scales, () => size * (0.05 + random() ** 2));
  fill(scene.opacities, () => 0.02 + 0.98 * random());
  fill(scene.harmonics, (i) => (2 * random() - 1) * (i % (3 * (degree + 1) ** 2) < 3 ? 1.5 : 0.25));
  for (let i = 0; i < count; i++) {
    const rotation = [0, 0, 0, 0].map(() => random() - 0.5);
    scene.rotations.set(
      rotation.map((value) => value / Math.hypot(...rotation)),
      4 * i,
    );
  }
  return scene;
}

/** A square of `side` by `side` nearly opaque discs, from -1 to 1, in no order. */
export function wallOf(side, colourAt, z = () => 0) {
  const random = seededRandom(side);
  const cells = Array.from({ length: side * side }, (_, cell) => [random(), cell]).sort(
    ([a], [b]) => a - b,
  );
  return splatsOf(
    cells.map(([, cell]) => {
      const [x, y] = [cell % side, Math.floor(cell / side)].map(
        (each) => (2 * each + 1) / side - 1,
      );
      return {
        at: [x, y, z(random)],
        scale: [2 / side, 2 / side, 0],
        colour: colourAt(x, y, random),
        opacity: 0.95,
      };
    }),
  );
}
