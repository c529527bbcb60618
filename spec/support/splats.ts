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
