// The right result for each of the reported meshes, checked on the device under the layer.
import { join } from 'node:path';
import type { Bitmap } from '../../app/core/colour.ts';
import { pixelAt, psnr } from '../../app/core/difference.ts';
import type { Vec3 } from '../../app/core/geometry.ts';
import { openScene, type Opened } from '../../app/formats/open.ts';
import { drawPicture } from '../../app/headless/picture.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot, type ShotOptions } from '../../app/project/shot.ts';
import { summarise, type Summary } from '../../app/project/summary.ts';

const SIDE = 240;
const LEAST_DECIBELS = 42;

type Pixel = readonly number[];

/** Throws if the file is not right. */
type Check = (opened: Opened) => void | Promise<void>;

function demand(isSo: boolean, fault: string): void {
  if (!isSo) throw new Error(fault);
}

const shotOf = ({ scene }: Opened, options: ShotOptions = {}) =>
  composeShot(scene, { size: { width: SIDE, height: SIDE }, ...options });

const pictureOf = (opened: Opened, options?: ShotOptions): Promise<Bitmap> =>
  drawPicture(opened.scene, shotOf(opened, options), { validate: true });

const pixelsOf = (picture: Bitmap): Pixel[] =>
  Array.from({ length: SIDE * SIDE }, (_, i) => pixelAt(picture, i % SIDE, Math.floor(i / SIDE)));

const isDrawn = (pixel: Pixel): boolean => Math.max(pixel[0], pixel[1], pixel[2]) > 0;
const isRed = ([red, green, blue]: Pixel): boolean =>
  red > 100 && red > 1.6 * Math.max(green, blue);
const isGreen = ([red, green, blue]: Pixel): boolean => green > 1.2 * Math.max(red, blue);
const isBlue = ([red, , blue]: Pixel): boolean => blue > 100 && blue > 2 * red;
const isCopper = ([red, green, blue]: Pixel): boolean => red > 1.15 * green && green > 1.1 * blue;

const shows =
  (test: (pixel: Pixel) => boolean, least: number): Check =>
  async (opened) => {
    const share = pixelsOf(await pictureOf(opened)).filter(test).length / SIDE ** 2;
    demand(share >= least, `${test.name} holds for ${share.toFixed(3)} of it, not ${least}`);
  };

const notes =
  (pattern: RegExp): Check =>
  (opened) =>
    demand(
      opened.notes.some((note) => pattern.test(note)),
      `no note matches ${pattern}`,
    );

const holds =
  (right: Partial<Pick<Summary, 'kind' | 'count' | 'lines' | 'points'>>): Check =>
  (opened) => {
    const summary = summarise(opened);
    for (const name of Object.keys(right) as (keyof typeof right)[])
      demand(summary[name] === right[name], `its ${name} is ${summary[name]}, not ${right[name]}`);
  };

/** A small square of the picture, head on around a point. */
const closeUp = (opened: Opened, target: Vec3, span: number): Promise<Bitmap> =>
  pictureOf(opened, { target, eye: [target[0], target[1], target[2] + 10 * span], fov: 5.72 });

/** Each of its real bumps has a twin on the right, made by a normal map that is turned another way. */
const bumpsMatch: Check = async (opened) => {
  for (const y of [0.8, 0.4, 0, -0.4, -0.8]) {
    const real = await closeUp(opened, [0.64, y, 0], 0.2);
    const mapped = await closeUp(opened, [0.96, y, 0], 0.2);
    const decibels = psnr(real, mapped);
    demand(decibels > 20, `the bumps at a height of ${y} agree to ${decibels.toFixed(1)} dB`);
  }
};

const CHECKS: Record<string, Check[]> = {
  'plate.stl': [holds({ count: 2 }), shows(isDrawn, 0.15)],
  'points-only.obj': [holds({ kind: 'points', count: 100 })],
  'required-finish.gltf': [notes(/KHR_materials_clearcoat/), shows(isRed, 0.3)],
  'tga-bmp-texture.obj': [shows(isGreen, 0.1), shows(isRed, 0.05)],
  'd-zero.obj': [notes(/drawn opaque/), shows(isRed, 0.3)],
  'posed.gltf': [shows(isRed, 0.3)],
  'glass.gltf': [shows(isRed, 0.04)],
  'khronos/AnisotropyBarnLamp-KTX2/AnisotropyBarnLamp.gltf': [shows(isCopper, 0.2)],
  'khronos/AttenuationTest.glb': [shows(isBlue, 0.03)],
  'khronos/Box-Draco/Box.gltf': [holds({ count: 12 }), shows(isRed, 0.3)],
  'khronos/ClearCoatCarPaint.glb': [shows(isRed, 0.4)],
  'khronos/MeshPrimitiveModes.gltf': [holds({ count: 16, lines: 19, points: 7 })],
  'khronos/MetalRoughSpheresNoTextures.glb': [shows(isDrawn, 0.2)],
  'khronos/NormalTangentTest.glb': [bumpsMatch],
  'khronos/RiggedSimple-Draco/RiggedSimple.gltf': [holds({ count: 188 }), shows(isGreen, 0.05)],
};

/** Every file must also be whole, inside its picture, and as the reference draws it. */
async function check(path: string, own: readonly Check[]): Promise<string> {
  const opened = await openScene(path);
  const skipped = opened.notes.find((note) => note.startsWith('skipped'));
  demand(!skipped, `${skipped}`);
  for (const each of own) await each(opened);

  const picture = await pictureOf(opened);
  const isOnBorder = (i: number) =>
    [i % SIDE, Math.floor(i / SIDE)].some((at) => at % (SIDE - 1) === 0);
  demand(
    !pixelsOf(picture).some((pixel, i) => isDrawn(pixel) && isOnBorder(i)),
    'it runs out of the picture',
  );
  const { size, view } = shotOf(opened);
  const decibels = psnr(picture, drawReference(opened.scene, size, view));
  const result = `${decibels.toFixed(1)} dB against the reference`;
  demand(decibels >= LEAST_DECIBELS, result);
  return result;
}

/** `reportedFolder` holds `meshes/`. A check throws if it fails. */
export const meshChecks = (reportedFolder: string): { name: string; run(): Promise<string> }[] =>
  Object.entries(CHECKS).map(([name, own]) => ({
    name: `meshes/${name}`,
    run: () => check(join(reportedFolder, 'meshes', name), own),
  }));
