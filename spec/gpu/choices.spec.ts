// The decisions that lavapipe alone would never exercise.
import { chooseDevice } from '../../app/gpu/choose-device.ts';
import { chooseMemoryType } from '../../app/gpu/memory.ts';
import {
  chooseCompositeAlpha,
  chooseExtent,
  chooseImageCount,
  usableFormats,
} from '../../app/gpu/swapchain-choices.ts';
import { makeApiVersion, VK } from '../../app/native/vulkan.ts';

const device = (name, type, changes = {}) => ({
  name,
  type: VK[`PHYSICAL_DEVICE_TYPE_${type}`],
  apiVersion: makeApiVersion(1, 3),
  extensions: ['VK_KHR_swapchain'],
  queueFamilies: [{ graphicsAndCompute: true, presents: true }],
  ...changes,
});

test('the fastest usable device is chosen, and each of the others is told why not', () => {
  const devices = [
    device('soft', 'CPU'),
    device('old', 'DISCRETE_GPU', { apiVersion: makeApiVersion(1, 2) }),
    device('blind', 'DISCRETE_GPU', {
      queueFamilies: [{ graphicsAndCompute: true, presents: false }],
    }),
    device('laptop', 'INTEGRATED_GPU'),
  ];
  expect(
    chooseDevice(devices, { window: true }).map(({ chosen, reason }) => [chosen, reason]),
  ).toEqual([
    [false, 'usable, but an integrated GPU is preferred to a software renderer'],
    [false, 'it has Vulkan 1.2.0, and 1.3 is needed'],
    [false, 'it cannot present to this window'],
    [true, 'an integrated GPU, and the best usable device'],
  ]);
  const chosenFor = (requested) =>
    chooseDevice(devices, { window: true, requested }).findIndex(({ chosen }) => chosen);
  expect(['SOFT', '0', '1', 'absent'].map(chosenFor)).toEqual([0, 0, -1, -1]);
});

test.each([
  ["the surface's own", [800, 600], [1, 1], [800, 600]],
  [
    'left open: the pixels of a HiDPI framebuffer',
    [0xffffffff, 0xffffffff],
    [2560, 1440],
    [2560, 1440],
  ],
  ['left open: clamped on each axis', [0xffffffff, 0xffffffff], [9000, 2], [4096, 16]],
  ['minimised', [0, 0], [800, 600], [0, 0]],
  ['left open and minimised', [0xffffffff, 0xffffffff], [0, 0], [0, 0]],
])('the extent is %s', (_, ...sizes) => {
  const [currentExtent, framebuffer, expected] = sizes.map(([width, height]) => ({
    width,
    height,
  }));
  const range = {
    minImageExtent: { width: 16, height: 16 },
    maxImageExtent: { width: 4096, height: 4096 },
  };
  expect(chooseExtent({ currentExtent, ...range }, framebuffer)).toEqual(expected);
});

test('the image count, format and alpha come from what is offered', () => {
  expect(
    [0, 2].map((maxImageCount) => chooseImageCount({ minImageCount: 2, maxImageCount })),
  ).toEqual([3, 2]);
  expect(chooseCompositeAlpha({ supportedCompositeAlpha: 0b1010 })).toBe(0b10);
  const offered = [
    VK.FORMAT_R16G16B16A16_SFLOAT,
    VK.FORMAT_B8G8R8A8_SRGB,
    VK.FORMAT_R8G8B8A8_UNORM,
  ].map((format) => ({ format, colorSpace: 0 }));
  expect(usableFormats(offered)).toEqual([VK.FORMAT_R8G8B8A8_UNORM, VK.FORMAT_B8G8R8A8_SRGB]);
  expect(() => usableFormats(offered.slice(0, 1))).toThrow(/no 8-bit or 10-bit/);
});

test("a discrete GPU's memory types are told apart", () => {
  const mappable = VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK.MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const cached = VK.MEMORY_PROPERTY_HOST_CACHED_BIT;
  const types = [
    0,
    VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT | cached,
    mappable,
    mappable | cached,
  ].map((flags) => ({ flags }));
  expect(
    ['device', 'upload', 'readback'].map((residence) =>
      chooseMemoryType(types, 0b11111, residence),
    ),
  ).toEqual([1, 3, 4]);
  expect(chooseMemoryType(types, 0b01001, 'readback')).toBe(3);
});
