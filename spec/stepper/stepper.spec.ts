import { readFileSync } from 'node:fs';
import { openScene } from '../../app/formats/open.ts';
import { withVulkan } from '../../app/headless/session.ts';
import { traceCalls, VK } from '../../app/native/vulkan.ts';
import { Display } from '../../app/native/window.ts';
import { loaderFor } from '../../app/project/loader.ts';
import { MISTAKES } from '../../app/stepper/mistakes.ts';
import { sourceOf, STAGES } from '../../app/stepper/stages.ts';
import { Stepper } from '../../app/stepper/stepper.ts';
import { objectTree } from '../../app/viewer/stages/object-tree.ts';
import { audit } from '../support/audit.ts';
import { everyTestNeeds } from '../support/needs.js';
import { randomSplats } from '../support/splats.ts';

everyTestNeeds('X11');

const withStepper = (work, scene = undefined) =>
  withVulkan({ validate: true }, async (scope, device) => {
    const size = { width: 64, height: 48 };
    const request = { ...device, display: new Display(scope), size };
    return work(new Stepper(scope, request, scene && { scene, loader: loaderFor(scene) }));
  });

const argsOf = ({ records }, stage, command) =>
  records.find(({ name }) => name === stage).calls.find(({ name }) => name === command).args;

test(
  'fifty walks forward and back raise no message and leave no object',
  () =>
    withStepper(async (stepper) => {
      for (let walk = 0; walk < 50; walk++) {
        const alive = [];
        while (stepper.position < 16) {
          alive.push(audit.live.size);
          await stepper.forward();
        }
        expect(stepper.records[15].calls.at(-1)).toMatchObject({
          name: 'vkQueuePresentKHR',
          result: 'VK_SUCCESS',
        });
        while (stepper.position > 0) {
          await stepper.goTo(stepper.position - 1);
          expect(audit.live.size).toBe(alive.pop());
        }
        expect(audit.live.size).toBe(0);
      }
    }),
  180_000,
);

test('each stage makes its own calls, and all draw the triangle in at most 180', () =>
  withStepper(async (stepper) => {
    await stepper.goTo(16);
    const made = stepper.records.map(({ calls }) =>
      calls.map(({ name }) => name).filter((name) => name !== 'vkSetDebugUtilsObjectNameEXT'),
    );
    expect(made.flat().length).toBeLessThanOrEqual(180);
    const count = (command) => made.flat().filter((name) => name === command).length;
    expect(
      ['vkCreateShaderModule', 'vkCreateGraphicsPipelines', 'vkCreateSampler', 'vkCmdDraw'].map(
        count,
      ),
    ).toEqual([2, 1, 1, 1]);

    const sources = STAGES.map((stage) =>
      readFileSync(new URL(`../../${sourceOf(stage)}`, import.meta.url), 'utf8'),
    );
    for (const source of sources) expect(source).toMatch(/\bvk[A-Z]\w+\(/);
    // Whatever makes an object, or is recorded or submitted, is called in one of the sixteen files.
    const hidden = made
      .flat()
      .filter(
        (name) =>
          /^vk(Create|Allocate|Bind|Cmd|Queue)/.test(name) && !sources.join().includes(`${name}(`),
      );
    expect(hidden).toEqual([]);
  }));

test('calls are recorded with the names of their enums and flags, and back records its own', () =>
  withStepper(async (stepper) => {
    await stepper.goTo(8);
    expect(argsOf(stepper, 'swapchain', 'vkCreateSwapchainKHR').pCreateInfo).toMatchObject({
      presentMode: 'VK_PRESENT_MODE_FIFO_KHR',
      imageUsage: 'VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT',
      imageExtent: { width: 64, height: 48 },
    });
    const instance = objectTree(stepper.objects(), 5).children.find(
      ({ label }) => label === 'VkInstance',
    );
    const device = instance.children.find(({ label }) => label === 'VkDevice');
    expect(device.children.filter(({ isNew }) => isNew).map(({ label }) => label)).toEqual([
      'VkSwapchainKHR',
    ]);
    await stepper.goTo(7);
    expect(new Set(stepper.undone.map(({ name }) => name))).toEqual(
      new Set(['vkDestroyImageView', 'vkFreeMemory', 'vkDestroyImage']),
    );
  }));

test('a changed choice runs the later stages again', () =>
  withStepper(async (stepper) => {
    await stepper.goTo(16);
    const { instance } = stepper.context;
    const choices = {
      surfaceFormat: VK.FORMAT_B8G8R8A8_SRGB,
      imageCount: 5,
      layers: 2,
      filter: VK.FILTER_NEAREST,
      addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
    };
    await stepper.change('swapchain', { choices });
    expect(stepper.context.instance).toBe(instance);
    expect(argsOf(stepper, 'swapchain', 'vkCreateSwapchainKHR').pCreateInfo).toMatchObject({
      imageFormat: 'VK_FORMAT_B8G8R8A8_SRGB',
      minImageCount: 5,
    });
    expect(argsOf(stepper, 'texture', 'vkCreateSampler').pCreateInfo).toMatchObject({
      magFilter: 'VK_FILTER_NEAREST',
      addressModeU: 'VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER',
    });
    expect(argsOf(stepper, 'present', 'vkCmdBeginRendering').pRenderingInfo.viewMask).toBe(0b11);
    expect(stepper.records[15].facts['sRGB encoding']).toBe('by the image format');
  }));

test('the trace has what the driver answered, and a barrier in one line', () =>
  withStepper(async (stepper) => {
    await stepper.goTo(16);
    const { calls } = stepper.records[10];
    expect(calls.find(({ name }) => name === 'vkGetBufferMemoryRequirements')).toMatchObject({
      args: { buffer: 'vertices' },
      output: { size: expect.any(Number), alignment: expect.any(Number) },
    });
    const barriers = stepper.records[11].calls.filter(({ name }) => name.includes('Barrier'));
    expect(barriers.map(({ summary }) => summary)).toEqual([
      'checker: UNDEFINED to TRANSFER_DST, after nothing',
      "checker: TRANSFER_DST to SHADER_READ_ONLY, after the copy's write",
    ]);
  }));

test.each([1, 2])('a classic render pass of %i layers takes the place of the barriers', (layers) =>
  withStepper(async (stepper) => {
    await stepper.goTo(16);
    await stepper.change('attachments', { choices: { usesRenderPass: true, layers } });
    const recorded = stepper.records[15].calls
      .map(({ name }) => name)
      .filter((name) => name.startsWith('vkCmd'));
    expect(recorded[0]).toBe('vkCmdBeginRenderPass');
    expect(recorded).not.toContain('vkCmdBeginRendering');
    // More frames, for hazards between them.
    expect((await stepper.timeline()).filter(({ kind }) => kind === 'semaphore')).toHaveLength(6);
    expect((await stepper.makeMistake('present')).messages[0].vuid).toMatch(IDS.present);
    expect(stepper.context.attachments.classic).toBeDefined();
  }),
);

/** Where a later layer renamed a message, both ids are here. */
const IDS = {
  instance: /vkCreateInstance-ppEnabledExtensionNames-01388/,
  validation: /messageSeverity-(requiredbitmask|parameter)/,
  surface: /vkDestroySurfaceKHR-surface-parameter/,
  'physical-device': /ImageFormatProperties-usage-(requiredbitmask|parameter)/,
  device: /queueFamilyIndex-00381/,
  swapchain: /VkSwapchainCreateInfoKHR-(imageExtent-01274|pNext-07781)/,
  'image-views': /VkImageViewCreateInfo-image-(01482|06724)/,
  attachments: /VkImageCreateInfo-extent-00944/,
  shaders: /VkShaderModuleCreateInfo-(pCode-01376|codeSize-08735)/,
  pipeline: /PipelineCreateInfo-layout-(00756|00703|07988)/,
  buffers: /vkBindBufferMemory-(memoryOffset-01036|None-10739)/,
  texture: /vkCmdCopyBufferToImage-dstImageLayout-00180/,
  hazard: /SYNC-HAZARD-WRITE-AFTER-WRITE/,
  descriptors: /VkWriteDescriptorSet-(descriptorType-00319|dstBinding-00315)/,
  commands: /vkCmdSetScissor-commandBuffer-recording/,
  sync: /vkQueueSubmit2-fence-04894/,
  present: /VkPresentInfoKHR-pImageIndices-(01296|01430)/,
};

describe.each([
  ['the triangle', undefined],
  ['splats', randomSplats(10)],
  ['a map', (await openScene('demo:tiles')).scene],
])('with %s', (_, scene) => {
  test.each(Object.keys(MISTAKES))('breaking %s raises its own id, and does no harm', (name) =>
    withStepper(async (stepper) => {
      await stepper.goTo(16);
      const alive = audit.live.size;
      const { messages, calls } = await stepper.makeMistake(name);
      expect(messages[0].vuid).toMatch(IDS[name]);
      // The layer answers this in place of the driver. A command with no result cannot show it.
      const failures = calls
        .map(({ result }) => result)
        .filter((result) => result?.includes('ERROR'));
      expect(failures).toEqual(
        ['surface', 'texture', 'hazard', 'descriptors', 'commands'].includes(name)
          ? []
          : ['VK_ERROR_VALIDATION_FAILED_EXT'],
      );
      expect([stepper.position, audit.live.size]).toEqual([16, alive]);
    }, scene),
  );
});

test('without the layer, a mistake says how to get it', async () => {
  const stop = traceCalls((call, proceed) =>
    call.name === 'vkEnumerateInstanceLayerProperties' ? [] : proceed(),
  );
  const stepper = new Stepper(undefined, {}, undefined);
  stop();
  await expect(stepper.makeMistake('device')).rejects.toThrow(
    /needs the validation layer: .*validation/i,
  );
});
