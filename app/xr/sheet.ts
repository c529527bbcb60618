// A map has no lens, so a headset shows its picture on a sheet that hangs before the user.
import type { Bitmap } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { LoadContext, Loader } from '../gpu/drawable.ts';
import { Renderer } from '../gpu/renderer.ts';
import { sceneBounds } from '../project/kinds/kinds.ts';
import { loaderFor } from '../project/loader.ts';
import { composeShot } from '../project/shot.ts';
import { assembleMesh } from '../scene/mesh-assembly.ts';
import { DEFAULT_MATERIAL, DEFAULT_SAMPLER, type MeshScene } from '../scene/mesh.ts';
import type { Scene } from '../scene/scene.ts';

/** In metres: the most room that it takes, and where its middle is. */
const SHEET = { width: 3, height: 2, above: 1.5, ahead: 2 };
/** Every device can make an image of this side. */
const MOST_TEXELS = 4096;

export function sheetOf(image: Bitmap): MeshScene {
  const half = Math.min(SHEET.width / image.width, SHEET.height / image.height) / 2;
  const uvs = [0, 0, 0, 1, 1, 0, 1, 1];
  const positions = [0, 2, 4, 6].flatMap((at) => [
    (2 * uvs[at] - 1) * half * image.width,
    (1 - 2 * uvs[at + 1]) * half * image.height + SHEET.above,
    -SHEET.ahead,
  ]);
  const geometry = {
    positions: Float32Array.from(positions),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.of(0, 1, 2, 2, 1, 3),
  };
  const sampler = { ...DEFAULT_SAMPLER, addressU: 'clamp', addressV: 'clamp' } as const;
  const material = {
    ...DEFAULT_MATERIAL,
    texture: { image, sampler },
    alphaMode: 'mask',
    isUnlit: true,
    isDoubleSided: true,
  } as const;
  return assembleMesh({ parts: [{ geometry, material, node: 0 }] });
}

/** Pixel art is enlarged by a whole number, so that filtering only softens its pixels' edges. */
function sizeFor(map: Scene): Size {
  const { min, max } = sceneBounds(map);
  const sides = [0, 1].map((axis) => Math.max(1, max[axis] - min[axis]));
  const longest = Math.max(...sides);
  const scale = Math.floor(MOST_TEXELS / 2 / longest) || Math.min(1, MOST_TEXELS / longest);
  const [width, height] = sides.map((side) => Math.max(1, Math.round(side * scale)));
  return { width, height };
}

function paint({ gpu, scope, job }: LoadContext, map: Scene, view: View): Promise<Bitmap> {
  const { background, seconds, hiddenLayers, revealedLayers, showGrid } = view;
  const size = sizeFor(map);
  const shot = composeShot(map, { size, background, seconds, showGrid });
  return scope.during('sheet', async (scope) => {
    const renderer = new Renderer(gpu, scope, size);
    await renderer.load(loaderFor(map), job);
    renderer.render({ ...shot.view, hiddenLayers, revealedLayers });
    return renderer.capture()[0];
  });
}

/** The map as it is in `view`. A flat camera still sees the map itself. */
export const withSheet =
  (map: Scene, view: View): Loader =>
  async (context) => {
    const sheet = await loaderFor(sheetOf(await paint(context, map, view)))(context);
    const flat = await loaderFor(map)(context);
    return {
      blendSpace: flat.blendSpace,
      draw(frame, view, target) {
        if (view.cameras[0].kind === 'flat') return flat.draw(frame, view, target);
        if (target.holdsColour) target.start(view.background, sheet.blendSpace);
        return sheet.draw(frame, view, target);
      },
    };
  };
