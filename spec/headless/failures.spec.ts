// Failures injected through the call hook. The audit checks after each test that nothing leaked.
import { archipelago } from '../../app/demos/archipelago.ts';
import { triangle } from '../../app/demos/triangle.ts';
import { traceCalls, VK, VulkanError } from '../../app/native/vulkan.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { draw } from '../support/draw.ts';
import { randomSplats } from '../support/splats.ts';

const splats = randomSplats(200);
const SCENES = [
  ['splats by tiles', splats, { splatPath: 'tiles' }],
  ['splats by blending', splats, { splatPath: 'blend', sortOn: 'device' }],
  ['a map', archipelago(), { region: { x: 0, y: 0, width: 16, height: 16 } }],
  ['points and a mesh', combineScenes([{ ...splats, kind: 'points' }, triangle()]), {}],
];

/** Fails the first call to `command`, then the second, and so on until a picture is drawn. */
async function failEach(command, result, scene, options) {
  const errors = [];
  for (let passing = 0; ; passing++) {
    let calls = 0;
    const stop = traceCalls((call, proceed) => {
      if (call.name === command && calls++ === passing) throw new VulkanError(command, result);
      return proceed();
    });
    const error = await draw(scene, { ...options, size: { width: 16, height: 16 } })
      .then(
        () => undefined,
        (each) => each,
      )
      .finally(stop);
    if (!error) return errors;
    if (calls <= passing) throw error;
    errors.push(`${error.exitStatus} ${error.message}`);
  }
}

describe.each(SCENES)('%s', (_, scene, options) => {
  test('out of device memory at each allocation says what had no room', async () => {
    const errors = await failEach(
      'vkAllocateMemory',
      VK.ERROR_OUT_OF_DEVICE_MEMORY,
      scene,
      options,
    );
    expect(errors.length).toBeGreaterThan(1);
    for (const error of errors)
      expect(error).toMatch(/^1 too large for .*: it has no room for the .* \(\d+ MiB\)$/);
  });

  test('a device lost at each submit is one line', async () => {
    const errors = await failEach('vkQueueSubmit2', VK.ERROR_DEVICE_LOST, scene, options);
    expect(new Set(errors)).toEqual(new Set(['3 vkQueueSubmit2 failed with VK_ERROR_DEVICE_LOST']));
  });
});
