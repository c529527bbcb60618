// Failures injected through the call hook. The audit checks after each test that nothing leaked.
import { jest } from '@jest/globals';
import { Command } from 'commander';
import { command as layersCommand } from '../../app/cli/layers.ts';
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

/** Draws the triangle with `hook` on every call, and gives the error that it ends in. */
function failureWith(hook) {
  const stop = traceCalls(hook);
  return draw(triangle(), { size: { width: 16, height: 16 } })
    .then(
      () => undefined,
      (error) => error,
    )
    .finally(stop);
}

test('a device is never asked for more allocations than it allows', async () => {
  const error = await failureWith((call, proceed) => {
    const output = proceed();
    if (call.name === 'vkGetPhysicalDeviceProperties2')
      output.properties.limits.maxMemoryAllocationCount = 1;
    return output;
  });
  expect(error.message).toMatch(/too large for .*: it allows only 1 allocations/);
});

test('a driver with the portability subset has it enabled, with the features that it offers', async () => {
  const SUBSET = 'VkPhysicalDevicePortabilitySubsetFeaturesKHR';
  const offered = { vertexAttributeAccessBeyondStride: true, triangleFans: false };
  const asked = await failureWith(({ name, args }, proceed) => {
    if (name === 'vkEnumerateDeviceExtensionProperties')
      return [...proceed(), { extensionName: 'VK_KHR_portability_subset' }];
    if (name === 'vkGetPhysicalDeviceFeatures2') return { pNext: { [SUBSET]: offered } };
    // This driver does not really have it, and so must not hear of it.
    if (name === 'vkCreateDevice') throw args.pCreateInfo;
    return proceed();
  });
  expect(asked).toMatchObject({
    ppEnabledExtensionNames: ['VK_KHR_portability_subset'],
    pNext: { [SUBSET]: offered },
  });
});

test('--max-difference fails with 5 where multipass draws something else', async () => {
  let isMultipass = false;
  const stop = traceCalls(({ name, args }, proceed) => {
    if (name === 'vkCmdBeginRendering') isMultipass = args.pRenderingInfo.viewMask === 1;
    return name === 'vkCmdDrawIndexed' && isMultipass ? undefined : proceed();
  });
  const printed = jest.spyOn(process.stdout, 'write').mockImplementation(() => true);
  const program = new Command().option('--validate').addCommand(layersCommand);
  const args = 'layers demo:triangle --size 32x32 --max-difference 1 --validate'.split(' ');
  await expect(
    program.parseAsync(args, { from: 'user' }).finally(() => (stop(), printed.mockRestore())),
  ).rejects.toMatchObject({
    exitStatus: 5,
    message: expect.stringMatching(/differ by \d\d+, past 1/),
  });
});
