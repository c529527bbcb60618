// A file's scene, in the triangle's place. The viewer's own renderer adopts the device that the
// stages made, and draws into the image that they made.
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import { Uses } from '../gpu/barriers.ts';
import type { Loader } from '../gpu/drawable.ts';
import { Gpu } from '../gpu/gpu.ts';
import { Output } from '../gpu/output.ts';
import { Renderer } from '../gpu/renderer.ts';
import { defaultIpd, eyesFor } from '../scene/eyes.ts';
import type { Scene } from '../scene/scene.ts';
import { composeShot, distanceOf, type Shot } from '../project/shot.ts';
import type { HasDevice } from '../stages/05-device.ts';
import type { HasAttachments } from '../stages/08-attachments.ts';
import { BACKGROUND, type HasScene } from '../stages/16-present.ts';
import type { Request } from '../stages/stage.ts';

export interface Guest {
  readonly scene: Scene;
  readonly loader: Loader;
}

/** With a camera for each of several eyes, far enough apart that their layers plainly differ. */
export function seenByEyes(shot: Shot, views: number): View {
  if (views === 1) return shot.view;
  const [head] = shot.view.cameras;
  const ipd = 3 * defaultIpd(head, distanceOf(shot));
  return { ...shot.view, cameras: eyesFor(head, shot.size, { views, ipd }) };
}

export async function loadGuest(
  { scene, loader }: Guest,
  made: Request & HasDevice & HasAttachments,
  scope: Scope,
): Promise<HasScene> {
  const gpu = new Gpu(scope, made);
  const { extent, layers } = made.attachments;
  const renderer = new Renderer(gpu, scope, extent, layers, made.choices);
  await renderer.load(loader);
  return {
    drawScene({ offscreen, colourFormat: format, extent: size }) {
      if (!offscreen) return;
      renderer.resize(size);
      renderer.render(seenByEyes(composeShot(scene, { size, background: BACKGROUND }), layers));
      // A resize replaces the image, so it is borrowed for one frame only.
      const images = { label: 'layers', handles: [offscreen.handle], format, size, layers };
      const loan = scope.child('loan');
      const output = new Output(gpu, loan, { ...images, use: Uses.copySource });
      renderer.submit((frame) => output.draw(frame, renderer.target)).wait();
      loan.close();
    },
  };
}
