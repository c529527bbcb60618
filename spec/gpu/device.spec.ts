import { defaultView } from '../../app/core/view.ts';
import { memoryBarrier, Uses } from '../../app/gpu/barriers.ts';
import { createBuffer, createMappedBuffer } from '../../app/gpu/buffer.ts';
import { FEATURES, Gpu } from '../../app/gpu/gpu.ts';
import { Output } from '../../app/gpu/output.ts';
import { Renderer } from '../../app/gpu/renderer.ts';
import { stagingRingOf } from '../../app/gpu/staging.ts';
import { bytesOf, patchBuffer, uploadBuffer } from '../../app/gpu/upload.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { withVulkan } from '../../app/headless/session.ts';
import { open, renderViews } from '../../app/library.ts';
import * as vk from '../../app/native/vulkan.ts';
import { traceCalls, VK } from '../../app/native/vulkan.ts';
import { loaderFor } from '../../app/project/loader.ts';
import { composeShot } from '../../app/project/shot.ts';
import { startInstance } from '../../app/stages/start-device.ts';
import { audit } from '../support/audit.ts';
import { expectNear } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

const size = { width: 16, height: 16 };
const withSplats = (work, options = {}) =>
  withRenderer(randomSplats(50), { size }, { validate: true, ...options }, work);

async function callsDuring(work) {
  const calls = [];
  const stop = traceCalls((call, proceed) => (calls.push(call), proceed()));
  await Promise.resolve().then(work).finally(stop);
  return calls;
}

/** Every fence looks unsignalled, as on a busy device, and a wait for one is an error. */
const whileBusy = (work) => {
  const stop = traceCalls(({ name, args }, proceed) => {
    if (/WaitIdle/.test(name) || (name === 'vkWaitForFences' && args.timeout > 0n))
      throw new Error(`${name} would have waited`);
    return name === 'vkWaitForFences' ? VK.TIMEOUT : proceed();
  });
  return Promise.resolve().then(work).finally(stop);
};

test.each(['demo:mesh', 'demo:tiles', 'sequence'])(
  'six sizes and moments of %s never wait for the whole device',
  async (name) => {
    const frames = Object.fromEntries([0, 1, 2].map((x) => [`${x}.ply`, ply([splatRow({ x })])]));
    const opened = await open(name === 'sequence' ? folderWith(frames) : name);
    const views = [1, 2, 3, 4, 5, 6].map((n) => ({
      size: { width: 8 * n, height: 8 },
      seconds: n / 20,
    }));
    const calls = await callsDuring(() => renderViews(opened, views, { validate: true }));
    expect(calls.filter((call) => call.name === 'vkQueueSubmit2').length).toBeGreaterThan(11);
    expect(calls.filter((call) => /WaitIdle/.test(call.name))).toEqual([]);
  },
);

test('a scene and a target are replaced while a frame is running, and freed when it is done', () =>
  withSplats(
    async (renderer) => {
      const { view } = composeShot(randomSplats(50), { size });
      renderer.render(view);
      const calls = await callsDuring(() =>
        whileBusy(async () => {
          await renderer.load(loaderFor(randomSplats(9), { splatPath: 'blend', sortOn: 'device' }));
          renderer.resize({ width: 9, height: 9 });
          renderer.render(view);
        }),
      );
      expect(calls.filter(({ name }) => /Destroy|Free/.test(name))).toEqual([]);
      const freed = await callsDuring(() => renderer.capture());
      expect(freed.map(({ name }) => name)).toEqual(
        expect.arrayContaining(['vkDestroyBuffer', 'vkDestroyImage']),
      );
    },
    { splatPath: 'blend', sortOn: 'device' },
  ));

test('memory that is waiting to be freed is taken back when there is no other', () =>
  withSplats((renderer) => {
    const { gpu, scope } = renderer;
    const description = { label: 'large', size: 2 ** 21, usage: VK.BUFFER_USAGE_TRANSFER_DST_BIT };
    const brief = scope.child('brief');
    createBuffer(gpu, brief, description);
    renderer.submit(() => undefined);
    brief.close();
    gpu.facts.limits.maxMemoryAllocationCount = gpu.memory.allocations;
    const stop = traceCalls(({ name, args }, proceed) =>
      name === 'vkWaitForFences' && args.timeout === 0n ? VK.TIMEOUT : proceed(),
    );
    try {
      createBuffer(gpu, scope, description);
      expect(() => createBuffer(gpu, scope, description)).toThrow(/allows only/);
    } finally {
      stop();
    }
  }));

test('an upload larger than the ring arrives whole through it, and a range can be patched', () =>
  withSplats(async (renderer) => {
    const { gpu, scope } = renderer;
    stagingRingOf(gpu);
    const words = Uint32Array.from({ length: 5_000_003 }, (_, i) => i);
    const upload = {
      label: 'words',
      usage: VK.BUFFER_USAGE_TRANSFER_SRC_BIT,
      use: Uses.copySource,
      items: bytesOf(words, 4),
    };
    let buffer;
    const calls = await callsDuring(
      async () => (buffer = await uploadBuffer(gpu, scope, upload, {})),
    );
    expect(calls.filter(({ name }) => name === 'vkCreateBuffer')).toHaveLength(1);

    const expected = words.slice().fill(7, 1000, 900_000);
    words.fill(7);
    patchBuffer(gpu, buffer, upload, 1000, 900_000);
    const copy = { label: 'copy', size: buffer.size, usage: VK.BUFFER_USAGE_TRANSFER_DST_BIT };
    const host = createMappedBuffer(gpu, scope, copy, 'readback');
    renderer
      .submit(({ commands }) => {
        vk.vkCmdCopyBuffer(commands, buffer.handle, host.handle, [{ size: buffer.size }]);
        vk.vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, Uses.hostRead));
      })
      .wait();
    expect(Buffer.from(host.contents).equals(Buffer.from(expected.buffer))).toBe(true);
  }));

test("another program's device is adopted, its image is drawn in, and both are left to it", () =>
  withVulkan({ validate: true }, async (scope, request) => {
    const { instance } = startInstance(scope, request);
    const [physicalDevice] = vk.vkEnumeratePhysicalDevices(instance);
    const pQueueCreateInfos = [{ queueFamilyIndex: 0, pQueuePriorities: [1] }];
    const device = vk.vkCreateDevice(physicalDevice, { pNext: FEATURES, pQueueCreateInfos });
    scope.defer('device', () => vk.vkDestroyDevice(device));
    const format = VK.FORMAT_R8G8B8A8_SRGB;
    const image = vk.vkCreateImage(device, {
      imageType: VK.IMAGE_TYPE_2D,
      format,
      extent: { ...size, depth: 1 },
      mipLevels: 1,
      arrayLayers: 2,
      samples: 1,
      usage: VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_TRANSFER_SRC_BIT,
    });
    const allocationSize = vk.vkGetImageMemoryRequirements(device, image).size;
    const memory = vk.vkAllocateMemory(device, { allocationSize, memoryTypeIndex: 0 });
    scope.defer('image', () => (vk.vkDestroyImage(device, image), vk.vkFreeMemory(device, memory)));
    vk.vkBindImageMemory(device, image, memory, 0);
    const theirs = audit.live.size;

    // One eye looks at a grey splat, and the other away from it.
    const scene = splatsOf([
      { at: [0, 0, 0], colour: [0.5, 0.5, 0.5], opacity: 1, scale: [9, 9, 9] },
    ]);
    const eyeAt = (z) =>
      composeShot(scene, { size, eye: [0, 0, -2], target: [0, 0, z] }).view.cameras[0];
    const pixels = await scope.during('ours', async (ours) => {
      const queue = vk.vkGetDeviceQueue(device, 0, 0);
      const gpu = new Gpu(ours, { physicalDevice, device, queue, queueFamily: 0 });
      const renderer = new Renderer(gpu, ours, size, 2);
      await renderer.load(loaderFor(scene));
      renderer.render({ ...defaultView([eyeAt(0), eyeAt(-4)]), background: [0, 0, 0.2, 1] });
      const images = {
        label: 'eyes',
        handles: [image],
        format,
        size,
        layers: 2,
        use: Uses.copySource,
      };
      const output = new Output(gpu, ours, images);
      const description = {
        label: 'copy',
        size: 2 * 4 * 256,
        usage: VK.BUFFER_USAGE_TRANSFER_DST_BIT,
      };
      const host = createMappedBuffer(gpu, ours, description, 'readback');
      renderer
        .submit((frame) => {
          output.draw(frame, renderer.target);
          const imageSubresource = { aspectMask: VK.IMAGE_ASPECT_COLOR_BIT, layerCount: 2 };
          const region = { imageSubresource, imageExtent: { ...size, depth: 1 } };
          vk.vkCmdCopyImageToBuffer(frame.commands, image, Uses.copySource.layout, host.handle, [
            region,
          ]);
          vk.vkCmdPipelineBarrier2(frame.commands, memoryBarrier(Uses.copyTarget, Uses.hostRead));
        })
        .wait();
      return new Uint8Array(host.contents).slice();
    });
    const middleOf = (layer) => pixels.subarray(4 * (256 * layer + 136)).subarray(0, 4);
    expectNear(middleOf(0), [126, 126, 127, 255]);
    expectNear(middleOf(1), [0, 0, 51, 255]);
    expect(audit.live.size).toBe(theirs);
  }));

test('each pass has a label and a time, however many there are and wherever the host waits', () =>
  withSplats(async (renderer) => {
    const names = Array.from({ length: 40 }, (_, i) => `pass ${i}`);
    let times;
    const labels = [];
    const stop = traceCalls(({ name, args }, proceed) => {
      if (/UtilsLabel/.test(name)) labels.push(args.pLabelInfo?.pLabelName);
      return proceed();
    });
    try {
      times = renderer
        .submit((frame) => {
          for (const name of names) frame.pass(name);
          frame.waitForPasses();
          frame.step('nap');
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
          frame.pass('last');
        })
        .times();
    } finally {
      stop();
    }
    expect(Object.keys(times)).toEqual([...names, 'nap', 'last']);
    expect(times.nap).toBeGreaterThan(4);
    expect(labels).toEqual([...names, 'last'].flatMap((name) => [name, undefined]));
  }));

test.each(['host', 'device'])(
  'a scene sorts on the %s if asked, whatever the last one did',
  (sortOn) =>
    withSplats(
      async (renderer) => {
        const scene = randomSplats(50);
        await renderer.load(loaderFor(scene, { splatPath: 'blend', sortOn }));
        const frame = renderer.render(composeShot(scene, { size }).view);
        expect(frame.waits).toBe(sortOn === 'host' ? 1 : 0);
        expect(Object.keys(frame.times())).toEqual(['cull', 'upload', 'project', 'sort', 'draw']);
      },
      { splatPath: 'blend', sortOn: sortOn === 'host' ? 'device' : 'host' },
    ),
);
