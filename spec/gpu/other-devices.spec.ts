// What real GPUs do and lavapipe does not, brought about through the trace hook.
import { readdirSync, readFileSync } from 'node:fs';
import { tryDevice } from '../../app/headless/device-report.ts';
import { traceCalls, VK, VulkanError } from '../../app/native/vulkan.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { cloudOf } from '../reference/support.ts';
import { draw, expectNear, pixelAt, psnr } from '../support/draw.ts';
import { drawWithin } from '../support/watchdog.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';
import { vitrail } from '../support/vitrail.ts';

const size = { width: 96, height: 64 };
const ON_A_GPU = { splatPath: 'blend', sortOn: 'device' };
const HALVES = { choices: { targetFormat: VK.FORMAT_R16G16B16A16_SFLOAT } };

const hooked = (hook, work) => {
  const stop = traceCalls(hook);
  return work().finally(stop);
};

async function expectRight(scene, options) {
  const expected = drawReference(scene, size, composeShot(scene, { size }).view);
  expect(psnr(await draw(scene, { size, ...options }), expected)).toBeGreaterThan(55);
}

test.each(['too small', 'full'])('a first heap that is %s is passed over', async (fault) => {
  const used = new Set();
  // Lavapipe's one type is listed twice, the first time as the device's own, in a heap to itself.
  const hook = ({ name, args }, proceed) => {
    if (name === 'vkAllocateMemory') {
      const { memoryTypeIndex } = args.pAllocateInfo;
      if (memoryTypeIndex === 0 && fault === 'full')
        throw new VulkanError(name, VK.ERROR_OUT_OF_DEVICE_MEMORY);
      used.add(memoryTypeIndex);
      args.pAllocateInfo = { ...args.pAllocateInfo, memoryTypeIndex: 0 };
    }
    const output = proceed();
    if (/^vkGet(Buffer|Image)MemoryRequirements$/.test(name)) output.memoryTypeBits = 3;
    if (name !== 'vkGetPhysicalDeviceMemoryProperties') return output;
    const [[type], [heap]] = [output.memoryTypes, output.memoryHeaps];
    const local = VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const memoryTypes = [
      { propertyFlags: local, heapIndex: 0 },
      { propertyFlags: type.propertyFlags & ~local, heapIndex: 1 },
    ];
    const memoryHeaps = [fault === 'full' ? heap : { ...heap, size: 20_000 }, heap];
    return { memoryTypeCount: 2, memoryTypes, memoryHeapCount: 2, memoryHeaps };
  };
  await hooked(hook, () => expectRight(randomSplats(2000), ON_A_GPU));
  expect(used.has(0)).toBe(fault === 'too small');
});

describe('subgroups', () => {
  test('no shader depends on them, so their true size cannot matter', () => {
    const folder = new URL('../../dist/shaders/', import.meta.url);
    const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.spv'));
    const [OP_CAPABILITY, SHADER, GROUP_NON_UNIFORM, LAST_OF_THOSE] = [0x20011, 1, 61, 68];
    expect(names.join()).toContain('radix-scatter');
    for (const name of names) {
      const bytes = readFileSync(new URL(name, folder));
      const capabilities = [];
      for (let at = 20; bytes.readUint32LE(at) === OP_CAPABILITY; at += 8)
        capabilities.push(bytes.readUint32LE(at + 4));
      expect(capabilities.length > 0 && capabilities[0]).toBe(SHADER);
      expect(capabilities.filter((id) => id >= GROUP_NON_UNIFORM && id <= LAST_OF_THOSE)).toEqual(
        [],
      );
    }
  });

  test.each([8, 32, 64])('a device that claims %i, and runs another size, sorts rightly', (claim) =>
    hooked(
      ({ name }, proceed) => {
        const output = proceed();
        if (name === 'vkGetPhysicalDeviceProperties2')
          output.pNext.VkPhysicalDeviceVulkan11Properties.subgroupSize = claim;
        return output;
      },
      () => expectRight(randomSplats(9000), ON_A_GPU),
    ),
  );
});

// Lavapipe rounds them towards zero, as most GPUs do.
describe.each([ON_A_GPU, { splatPath: 'tiles' }])('on half floats, by %j', (path) => {
  const ahead = { size, eye: [0, 0, -5], target: [0, 0, 0], ...path, ...HALVES };
  const veils = (count, opacity, z) =>
    Array.from({ length: count }, () => ({ at: [0, 0, z], scale: [2, 2, 0.01], opacity }));

  test('an opaque pixel stays opaque under a thousand faint splats', async () => {
    const scene = splatsOf([...veils(4, 1, 1), ...veils(1000, 0.006, 0)]);
    const picture = await draw(scene, { ...ahead, background: [0, 0, 0, 0] });
    const alphas = [46, 47, 48, 49, 50].map((x) => pixelAt(picture, x, 32)[3]);
    expect([...alphas, pixelAt(picture, 0, 0)[3] < 255]).toEqual([255, 255, 255, 255, 255, true]);
  });

  // The scale's stops are at 2 to the 5th, 7.5th and 10th, less 1.
  test.each([
    [31, [0.76, 0.2, 0.36]],
    [180, [0.98, 0.58, 0.1]],
    [1023, [1, 1, 0.75]],
  ])('an overdraw of %i is counted exactly', async (count, colour) => {
    const picture = await draw(splatsOf(veils(count, 0.5, 0)), { ...ahead, mode: 'overdraw' });
    expectNear(pixelAt(picture, 48, 32), [...colour.map((value) => 255 * value), 255]);
  });
});

test('points in two eyes use atomics only on images of one layer', async () => {
  const { named } = await drawWithin(Infinity, cloudOf(randomSplats(50).positions), {});
  const layers = named('vkCreateImage')
    .filter(({ pCreateInfo }) => pCreateInfo.format === VK.FORMAT_R32_UINT)
    .map(({ pCreateInfo }) => pCreateInfo.arrayLayers);
  // The last is only copied into, once for each eye.
  expect([layers, named('vkCmdCopyImage').length]).toEqual([[1, 1, 2], 2]);
});

describe('doctor --report', () => {
  test('finds every path right here, in a block with no path or name in it', () => {
    const { status, stdout } = vitrail(['doctor', '--report']);
    const block = /```text\n([^`]*)```/.exec(stdout)[1];
    expect([status, block.match(/ right .* ms$/gm).length]).toEqual([0, 6]);
    expect(block).not.toMatch(/\/(home|root|tmp|usr)\b/);
  }, 180_000);

  test('tells a path that draws wrongly, and one that fails, from those that work', async () => {
    const faulty = ({ name, args }, proceed) => {
      if (name === 'vkCmdDrawIndexedIndirect') args.drawCount = 0;
      if (name === 'vkCreateImage' && args.pCreateInfo.format === VK.FORMAT_R32_UINT)
        throw new VulkanError(name, VK.ERROR_DEVICE_LOST);
      return proceed();
    };
    const findings = await hooked(faulty, () => tryDevice({ validate: true }, {}, size));
    expect(findings.map(({ isRight }) => isRight)).toEqual([true, false, false, false, true, true]);
    expect(findings[3].failure).toContain('DEVICE_LOST');
  }, 180_000);
});
