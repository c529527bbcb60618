// Stereo pairs from the CPU reference, and ways to spoil them.
import { seededRandom } from '../../../app/core/random.ts';
import { decodeImage } from '../../../app/formats/image.ts';
import { loadSharp } from '../../../app/formats/sharp.ts';
import { drawReference } from '../../../app/project/reference.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { eyesFor } from '../../../app/scene/eyes.ts';
import { splatsOf } from '../../support/splats.ts';

export const size = { width: 320, height: 240 };
/** The focal length is 240 pixels, and y is down. */
export const AHEAD = {
  size,
  eye: [0, 0, 0],
  target: [0, 0, 4],
  up: [0, -1, 0],
  fov: (2 * Math.atan(0.5) * 180) / Math.PI,
  near: 0.1,
};

/** Mottled, with `across` by `down` splats, each placed by `at` from two numbers from -1 to 1. */
function sheet(seed, [across, down], at, scale, tint) {
  const random = seededRandom(seed);
  return Array.from({ length: across * down }, (_, i) => {
    const [u, v] = [(i % across) / across, Math.floor(i / across) / down];
    const light = 0.55 + 0.45 * random();
    return {
      at: at(2 * (u + random() / across) - 1, 2 * (v + random() / down) - 1).map(
        (value) => value + 0.02 * random(),
      ),
      scale,
      colour: tint.map((value) => value * light * (0.9 + 0.1 * random())),
    };
  });
}

const board = (seed, [x, y, z], half, tint) =>
  sheet(
    seed,
    [16, 16],
    (u, v) => [x + half * u, y + half * v, z],
    [half / 14, half / 14, 0.001],
    tint,
  );

export const BOARDS = [
  ...board(3, [-0.6, -0.1, 2], 0.25, [0.9, 0.35, 0.3]),
  ...board(4, [0.5, 0.5, 3], 0.3, [0.3, 0.7, 0.35]),
];
/** A wall 6 away, a floor, and boards at 2 and 3 that hide parts of both. */
export const ROOM = [
  ...sheet(1, [90, 50], (u, v) => [9 * u, 5 * v - 3.4, 6], [0.12, 0.12, 0.001], [0.75, 0.8, 0.9]),
  ...sheet(2, [90, 36], (u, v) => [7 * u, 1.5, 3.7 + 2.4 * v], [0.1, 0.001, 0.09], [0.9, 0.8, 0.6]),
  ...BOARDS,
];
/** Centred on pixel 232, 60 of the head's picture. */
export const EXTRA_BOARD = board(5, [1.2, -1, 4], 0.3, [0.9, 0.75, 0.1]);

/** The room with a shadow on its floor, centred on pixel 90, 206. */
export const SHADED_ROOM = ROOM.map((splat) => {
  const [x, y, z] = splat.at;
  const isShaded = y > 1.4 && Math.hypot(x + 1.25, z - 4.2) < 0.6;
  return isShaded ? { ...splat, colour: splat.colour.map((value) => 0.55 * value) } : splat;
});

export function eyesOf(scene, rig, camera = AHEAD) {
  const shot = composeShot(scene, camera);
  return eyesFor(shot.view.cameras[0], shot.size, { views: 2, ipd: 0.15, ...rig });
}

export function drawEye(list, eye, camera = AHEAD) {
  const scene = Array.isArray(list) ? splatsOf(list) : list;
  const shot = composeShot(scene, camera);
  return drawReference(scene, shot.size, { ...shot.view, cameras: [eye] });
}

/** The camera whose picture is this much lower, more clockwise and larger, about its middle. */
export function misaligned(eye, { vertical = 0, roll = 0, scale = 1 }, { height } = size) {
  const { left, right, top, bottom } = eye.slopes;
  const [cos, sin] = [Math.cos((roll * Math.PI) / 180), Math.sin((roll * Math.PI) / 180)];
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const [across, down] = [(right - left) / 2 / scale, (bottom - top) / 2 / scale];
  const [middleX, middleY] = [
    cos * x - sin * y,
    sin * x + cos * y - (2 * down * vertical) / height,
  ];
  return {
    ...eye,
    right: eye.right.map((value, k) => cos * value - sin * eye.down[k]),
    down: eye.down.map((value, k) => cos * value + sin * eye.right[k]),
    slopes: {
      left: middleX - across,
      right: middleX + across,
      top: middleY - down,
      bottom: middleY + down,
    },
  };
}

/** `change` is given a value, its channel and its pixel's place. */
export function recoloured(picture, change) {
  const pixels = new Uint8ClampedArray(picture.pixels);
  for (let y = 0, i = 0; y < picture.height; y++)
    for (let x = 0; x < picture.width; x++, i += 4)
      for (let k = 0; k < 3; k++) pixels[i + k] = change(pixels[i + k], k, x, y);
  return { ...picture, pixels: new Uint8Array(pixels.buffer) };
}

/** The other eye's picture of a flat print of this one, with a disparity for each row. */
export const shifted = (picture, disparityAt) =>
  recoloured(picture, (_, k, x, y) => {
    const from = Math.max(0, Math.min(picture.width - 1.001, x + disparityAt(y)));
    const i = 4 * (y * picture.width + Math.floor(from)) + k;
    return picture.pixels[i] + (from % 1) * (picture.pixels[i + 4] - picture.pixels[i]);
  });

export const compressed = async ({ width, height, pixels }, quality) =>
  decodeImage(
    await loadSharp()(pixels, { raw: { width, height, channels: 4 } })
      .jpeg({ quality })
      .toBuffer(),
  );
