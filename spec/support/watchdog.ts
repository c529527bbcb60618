import { withLoaded } from '../../app/headless/session.ts';
import { traceCalls } from '../../app/native/vulkan.ts';
import { loaderFor } from '../../app/project/loader.ts';
import { composeShot } from '../../app/project/shot.ts';
import { eyesFor } from '../../app/scene/eyes.ts';

export const size = { width: 96, height: 64 };

/**
 * Draws two eyes of each shot, on a device that allows this much work a submission. Gives the last
 * one's pictures, and every call.
 */
export async function drawWithin(workASubmit, scene, options, shots = [{}]) {
  const loader = (context) => {
    Object.assign(context.gpu.facts, { workASubmit });
    return loaderFor(scene, options)(context);
  };
  const calls = [];
  let lastFrame;
  const stop = traceCalls((call, proceed) => (calls.push(call), proceed()));
  const drawAll = async (renderer) => {
    for (const { draftMs, ...shot } of shots) {
      const { view } = composeShot(scene, { size, ...shot });
      const cameras = eyesFor(view.cameras[0], size, { views: 2, ipd: shot.ipd ?? 0.2 });
      if (draftMs) await renderer.drawable.prepareDrafts();
      const first = calls.length;
      renderer.render({ ...view, cameras, draftMs });
      lastFrame = calls.slice(first);
    }
    return renderer.capture();
  };
  const validated = { ...options, validate: true };
  const pictures = await withLoaded(loader, { size, layers: 2 }, validated, drawAll).finally(stop);
  const named = (name) => calls.filter((call) => call.name === name).map(({ args }) => args);

  /** For each submission of the last frame, the sum of `cost` over its calls. */
  function sumsOf(cost) {
    const sums = [0];
    for (const call of lastFrame)
      if (call.name === 'vkQueueSubmit2') sums.push(0);
      else sums[sums.length - 1] += cost(call) || 0;
    return sums.slice(0, -1);
  }
  return { pictures, named, sumsOf };
}
