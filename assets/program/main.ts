// A textured triangle on Vulkan 1.3, in the sixteen stages of `vitrail stages`.
//
//   npm start              opens a window; save either shader, and it is compiled again
//   npm start -- OUT.png   draws to a file
//
// What is left out of a struct is 0. sType and counts are filled in, and an error result throws.
import { watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { writePng } from 'vitrail';
import * as vk from 'vitrail/vulkan';
import { VK } from 'vitrail/vulkan';

// The choices that the stages offer. A surface that lacks one gets what it does have.
const SURFACE_FORMAT = VK.FORMAT_B8G8R8A8_UNORM;
const PRESENT_MODE = VK.PRESENT_MODE_FIFO_KHR;
const IMAGE_COUNT = 3;
const LAYERS: number = 1;
const BLEND: vk.VkPipelineColorBlendAttachmentState = { blendEnable: false };
const FILTER = VK.FILTER_LINEAR;
const ADDRESSING = VK.SAMPLER_ADDRESS_MODE_REPEAT;

const SIZE = { width: 720, height: 480 };
const FRAMES_IN_FLIGHT = 2;
const FOR_EVER = 2n ** 64n - 1n;

const here = dirname(fileURLToPath(import.meta.url));
const outputFile = process.argv.at(2);
if (outputFile && !/\.png$/i.test(outputFile)) throw new Error("the file's name must end in .png");

// A scope destroys what it is given in reverse order, which Vulkan always allows.
const scope = new vk.Scope('program');
const display = outputFile ? undefined : new vk.Display(scope);

// 1. Instance. Layers and instance extensions can only be switched on here.

function onMessage({ id, text }: vk.DebugMessage): void {
  console.error(`${id}: ${text}\n`);
  process.exitCode = 1;
}

vk.prepareLoader();
const portability = vk.portability();
const validation = vk.validationLayerVersion() ? vk.validationRequest(scope, onMessage) : undefined;
const instance = vk.vkCreateInstance({
  pNext: validation?.pNext,
  flags: portability.flags,
  pApplicationInfo: { pApplicationName: 'triangle', apiVersion: vk.API_VERSION_1_3 },
  ppEnabledLayerNames: validation?.layers,
  ppEnabledExtensionNames: [
    ...(display?.instanceExtensions ?? []),
    ...portability.extensions,
    ...(validation ? [...validation.extensions, VK.EXT_DEBUG_UTILS_EXTENSION_NAME] : []),
  ],
});
scope.defer('instance', () => vk.vkDestroyInstance(instance));

// 2. Validation. Drivers check almost nothing, so keep the layer on while you learn.

if (validation) {
  // A driver may crash on a faulty call. This has the layer keep such calls from it.
  vk.stopFaultyCalls(true);
  const info = vk.messengerInfo(scope, onMessage);
  const messenger = vk.vkCreateDebugUtilsMessengerEXT(instance, info);
  scope.defer('messenger', () => vk.vkDestroyDebugUtilsMessengerEXT(instance, messenger));
} else console.error('The validation layer is not installed, so mistakes will pass in silence.');

// 3. Surface.

const window = display && new vk.Window(scope, 'triangle', SIZE);
const surface = window?.createSurface(instance);
if (surface) scope.defer('surface', () => vk.vkDestroySurfaceKHR(instance, surface));

// 4. Physical device: one with a queue family that can draw, and show what it draws.

const candidates = vk.vkEnumeratePhysicalDevices(instance).flatMap((physical) => {
  const { apiVersion, deviceType } = vk.vkGetPhysicalDeviceProperties(physical);
  const queueFamily = vk
    .vkGetPhysicalDeviceQueueFamilyProperties(physical)
    .findIndex(
      ({ queueFlags }, index) =>
        queueFlags & VK.QUEUE_GRAPHICS_BIT &&
        (!surface || vk.vkGetPhysicalDeviceSurfaceSupportKHR(physical, index, surface)),
    );
  const isUsable = apiVersion >= vk.API_VERSION_1_3 && queueFamily >= 0;
  return isUsable ? [{ physical, queueFamily, deviceType }] : [];
});
if (candidates.length === 0) throw new Error('no device has Vulkan 1.3 and a queue that draws');
const { physical, queueFamily } =
  candidates.find(({ deviceType }) => deviceType === VK.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) ??
  candidates.find(({ deviceType }) => deviceType !== VK.PHYSICAL_DEVICE_TYPE_CPU) ??
  candidates[0];

// 5. Device. Features are off unless they are named here.

const device = vk.vkCreateDevice(physical, {
  pNext: {
    VkPhysicalDeviceVulkan11Features: { multiview: true },
    VkPhysicalDeviceVulkan13Features: { dynamicRendering: true, synchronization2: true },
  },
  pQueueCreateInfos: [{ queueFamilyIndex: queueFamily, pQueuePriorities: [1] }],
  ppEnabledExtensionNames: [
    ...(surface ? [VK.KHR_SWAPCHAIN_EXTENSION_NAME] : []),
    // A driver that offers this one, as MoltenVK does, requires it.
    ...vk
      .vkEnumerateDeviceExtensionProperties(physical, null)
      .map(({ extensionName }) => extensionName)
      .filter((name) => name === VK.KHR_PORTABILITY_SUBSET_EXTENSION_NAME),
  ],
});
scope.defer('device', () => vk.vkDestroyDevice(device));
const queue = vk.vkGetDeviceQueue(device, queueFamily, 0);

/** Has `destroy` called on a new object when `owner` closes. */
function own<T>(owner: vk.Scope, handle: T, destroy: (device: vk.VkDevice, handle: T) => void): T {
  owner.defer(destroy.name, () => destroy(device, handle));
  return handle;
}

// Buffers and images have no memory until some is allocated and bound.

const MAPPABLE = VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK.MEMORY_PROPERTY_HOST_COHERENT_BIT;
const ON_DEVICE = VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT;

function allocate(owner: vk.Scope, needs: vk.Filled<vk.VkMemoryRequirements>, flags: number) {
  const { memoryTypes } = vk.vkGetPhysicalDeviceMemoryProperties(physical);
  const memoryTypeIndex = memoryTypes.findIndex(
    ({ propertyFlags }, index) =>
      (needs.memoryTypeBits >>> index) & 1 && (propertyFlags & flags) === flags,
  );
  const memory = vk.vkAllocateMemory(device, { allocationSize: needs.size, memoryTypeIndex });
  return own(owner, memory, vk.vkFreeMemory);
}

function createBuffer(owner: vk.Scope, size: number, usage: number, flags: number) {
  const buffer = own(owner, vk.vkCreateBuffer(device, { size, usage }), vk.vkDestroyBuffer);
  const memory = allocate(owner, vk.vkGetBufferMemoryRequirements(device, buffer), flags);
  vk.vkBindBufferMemory(device, buffer, memory, 0);
  return { buffer, map: () => vk.memoryAt(vk.vkMapMemory(device, memory, 0, size, 0), size) };
}

type Size = typeof SIZE;
type Image = ReturnType<typeof withView>;

function withView(owner: vk.Scope, image: vk.VkImage, format: vk.VkFormat, layerCount = 1) {
  const aspectMask = format === depthFormat ? VK.IMAGE_ASPECT_DEPTH_BIT : VK.IMAGE_ASPECT_COLOR_BIT;
  const subresourceRange = { aspectMask, levelCount: 1, layerCount };
  const viewType = layerCount > 1 ? VK.IMAGE_VIEW_TYPE_2D_ARRAY : VK.IMAGE_VIEW_TYPE_2D;
  const view = vk.vkCreateImageView(device, { image, viewType, format, subresourceRange });
  return { image, subresourceRange, view: own(owner, view, vk.vkDestroyImageView) };
}

function createImage(owner: vk.Scope, format: vk.VkFormat, size: Size, usage: number, layers = 1) {
  const image = vk.vkCreateImage(device, {
    imageType: VK.IMAGE_TYPE_2D,
    format,
    extent: { ...size, depth: 1 },
    mipLevels: 1,
    arrayLayers: layers,
    samples: VK.SAMPLE_COUNT_1_BIT,
    usage,
  });
  own(owner, image, vk.vkDestroyImage);
  const memory = allocate(owner, vk.vkGetImageMemoryRequirements(device, image), ON_DEVICE);
  vk.vkBindImageMemory(device, image, memory, 0);
  return withView(owner, image, format, layers);
}

// A barrier orders one use before another. A use is a stage, an access and an image's layout.

type Use = readonly [stages: bigint, access: bigint, layout: vk.VkImageLayout];

const COPYING = VK.PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
const DRAWING = VK.PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
const NOTHING: Use = [VK.PIPELINE_STAGE_2_NONE, VK.ACCESS_2_NONE, VK.IMAGE_LAYOUT_UNDEFINED];
const PRESENTED: Use = [DRAWING, VK.ACCESS_2_NONE, VK.IMAGE_LAYOUT_PRESENT_SRC_KHR];
const COPIED_FROM: Use = [
  COPYING,
  VK.ACCESS_2_TRANSFER_READ_BIT,
  VK.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
];
const COPIED_TO: Use = [
  COPYING,
  VK.ACCESS_2_TRANSFER_WRITE_BIT,
  VK.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
];
const SAMPLED: Use = [
  VK.PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
  VK.ACCESS_2_SHADER_READ_BIT,
  VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
];
// #if dynamic
const DRAWN_IN: Use = [
  DRAWING,
  VK.ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK.ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
  VK.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
];
const DEPTH_TESTED: Use = [
  VK.PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK.PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
  VK.ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK.ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
  VK.IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
];
// #end

/** Still waits for that use, but lets the driver throw the image's contents away. */
const discarding = ([stages, access]: Use): Use => [stages, access, VK.IMAGE_LAYOUT_UNDEFINED];

function imageBarrier(
  commands: vk.VkCommandBuffer,
  { image, subresourceRange }: Image,
  from: Use,
  to: Use,
) {
  const [srcStageMask, srcAccessMask, oldLayout] = from;
  const [dstStageMask, dstAccessMask, newLayout] = to;
  const masks = { srcStageMask, srcAccessMask, dstStageMask, dstAccessMask };
  vk.vkCmdPipelineBarrier2(commands, {
    pImageMemoryBarriers: [{ ...masks, oldLayout, newLayout, image, subresourceRange }],
  });
}

/** Makes what was just copied into a buffer ready for its next use. */
function afterCopy(commands: vk.VkCommandBuffer, dstStageMask: bigint, dstAccessMask: bigint) {
  const [srcStageMask, srcAccessMask] = COPIED_TO;
  vk.vkCmdPipelineBarrier2(commands, {
    pMemoryBarriers: [{ srcStageMask, srcAccessMask, dstStageMask, dstAccessMask }],
  });
}

// The formats outlast any one swapchain, since the pipeline is made for them.

const isSrgb = (format: vk.VkFormat) => vk.enumName('VkFormat', format).endsWith('_SRGB');
const offered = surface
  ? vk
      .vkGetPhysicalDeviceSurfaceFormatsKHR(physical, surface)
      .filter(({ colorSpace }) => colorSpace === VK.COLOR_SPACE_SRGB_NONLINEAR_KHR)
      .map(({ format }) => format)
  : [isSrgb(SURFACE_FORMAT) ? VK.FORMAT_R8G8B8A8_SRGB : VK.FORMAT_R8G8B8A8_UNORM];
const colourFormat = offered.includes(SURFACE_FORMAT) ? SURFACE_FORMAT : offered[0];
// Vulkan promises one of these two.
const depthFormat =
  vk.vkGetPhysicalDeviceFormatProperties(physical, VK.FORMAT_D32_SFLOAT).optimalTilingFeatures &
  VK.FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
    ? VK.FORMAT_D32_SFLOAT
    : VK.FORMAT_X8_D24_UNORM_PACK32;

/** A bit for each layer that one draw reaches. 0 is no multiview. */
const viewMask = LAYERS > 1 ? 2 ** LAYERS - 1 : 0;
/** A file has no swapchain, and a window has one layer. Both then take a copy of our own image. */
const isOffscreen = !surface || LAYERS > 1;

// 6 and 7. The swapchain, and a view of each of its images.

function createSwapchain(owner: vk.Scope, surface: vk.VkSurfaceKHR, windowSize: Size) {
  const can = vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface);
  const fit = (side: keyof Size) =>
    Math.min(Math.max(windowSize[side], can.minImageExtent[side]), can.maxImageExtent[side]);
  // Wayland leaves the extent to us, and says so with this width.
  const isLeftOpen = can.currentExtent.width === 0xffffffff;
  const extent = isLeftOpen ? { width: fit('width'), height: fit('height') } : can.currentExtent;
  const modes = vk.vkGetPhysicalDeviceSurfacePresentModesKHR(physical, surface);

  const swapchain = vk.vkCreateSwapchainKHR(device, {
    surface,
    minImageCount: Math.min(
      Math.max(IMAGE_COUNT, can.minImageCount),
      can.maxImageCount || Infinity,
    ),
    imageFormat: colourFormat,
    imageColorSpace: VK.COLOR_SPACE_SRGB_NONLINEAR_KHR,
    imageExtent: extent,
    imageArrayLayers: 1,
    imageUsage:
      VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (isOffscreen ? VK.IMAGE_USAGE_TRANSFER_DST_BIT : 0),
    preTransform: can.currentTransform,
    // The lowest bit on offer, which is OPAQUE where there is a choice.
    compositeAlpha: can.supportedCompositeAlpha & -can.supportedCompositeAlpha,
    // FIFO is the one mode that every device has.
    presentMode: modes.includes(PRESENT_MODE) ? PRESENT_MODE : VK.PRESENT_MODE_FIFO_KHR,
    clipped: true,
  });
  own(owner, swapchain, vk.vkDestroySwapchainKHR);
  const images = vk
    .vkGetSwapchainImagesKHR(device, swapchain)
    .map((image) => withView(owner, image, colourFormat));
  // One an image, not one a frame: only getting an image back shows that its semaphore is free.
  const imageDrawn = images.map(() =>
    own(owner, vk.vkCreateSemaphore(device, {}), vk.vkDestroySemaphore),
  );
  return {
    swapchain,
    extent,
    windowSize,
    imageDrawn,
    images,
    ...createAttachments(owner, extent, images),
  };
}

// 8. Attachments: the images that a draw writes.

// #if classic
// A render pass describes them beforehand. Its layouts and dependencies stand in for barriers.
const OUTPUT = VK.PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
const TESTS =
  VK.PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK.PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
const DEPTH_LAYOUT = VK.IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
const nextUse = isOffscreen ? VK.PIPELINE_STAGE_TRANSFER_BIT : OUTPUT;
const attachment = (
  format: vk.VkFormat,
  storeOp: vk.VkAttachmentStoreOp,
  finalLayout: vk.VkImageLayout,
) => ({
  format,
  samples: VK.SAMPLE_COUNT_1_BIT,
  loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
  storeOp,
  stencilLoadOp: VK.ATTACHMENT_LOAD_OP_DONT_CARE,
  stencilStoreOp: VK.ATTACHMENT_STORE_OP_DONT_CARE,
  initialLayout: VK.IMAGE_LAYOUT_UNDEFINED,
  finalLayout,
});
const renderPass = vk.vkCreateRenderPass(device, {
  pNext: viewMask ? { VkRenderPassMultiviewCreateInfo: { pViewMasks: [viewMask] } } : undefined,
  pAttachments: [
    attachment(
      colourFormat,
      VK.ATTACHMENT_STORE_OP_STORE,
      (isOffscreen ? COPIED_FROM : PRESENTED)[2],
    ),
    attachment(depthFormat, VK.ATTACHMENT_STORE_OP_DONT_CARE, DEPTH_LAYOUT),
  ],
  pSubpasses: [
    {
      pColorAttachments: [{ attachment: 0, layout: VK.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL }],
      pDepthStencilAttachment: { attachment: 1, layout: DEPTH_LAYOUT },
    },
  ],
  pDependencies: [
    {
      srcSubpass: VK.SUBPASS_EXTERNAL,
      dstSubpass: 0,
      srcStageMask: nextUse | TESTS,
      dstStageMask: OUTPUT | TESTS,
      srcAccessMask: VK.ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
      dstAccessMask:
        VK.ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK.ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    },
    {
      srcSubpass: 0,
      dstSubpass: VK.SUBPASS_EXTERNAL,
      srcStageMask: OUTPUT,
      dstStageMask: nextUse,
      srcAccessMask: VK.ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
      dstAccessMask: isOffscreen ? VK.ACCESS_TRANSFER_READ_BIT : VK.ACCESS_NONE,
    },
  ],
});
own(scope, renderPass, vk.vkDestroyRenderPass);

// #end
type Attachments = ReturnType<typeof createAttachments>;

function createAttachments(owner: vk.Scope, whole: Size, windowImages: Image[]) {
  // Layers are shown side by side.
  const size = { width: Math.ceil(whole.width / LAYERS), height: whole.height };
  const depth = createImage(
    owner,
    depthFormat,
    size,
    VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
    LAYERS,
  );
  const usage = VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_TRANSFER_SRC_BIT;
  const colours = isOffscreen
    ? [createImage(owner, colourFormat, size, usage, LAYERS)]
    : windowImages;
  // #if classic
  const framebuffers = colours.map(({ view }) => {
    const info = { renderPass, pAttachments: [view, depth.view], ...size, layers: 1 };
    return own(owner, vk.vkCreateFramebuffer(device, info), vk.vkDestroyFramebuffer);
  });
  return { size, colours, framebuffers };
  // #end
  // #if dynamic
  return { size, colours, depth };
  // #end
}

/** Where each layer goes in a picture of this size. The last may be cut short. */
const placesOfLayers = (whole: Size, { size }: Attachments) =>
  Array.from({ length: LAYERS }, (_, layer) => ({
    subresource: { aspectMask: VK.IMAGE_ASPECT_COLOR_BIT, baseArrayLayer: layer, layerCount: 1 },
    x: layer * size.width,
    extent: { ...size, width: Math.min(size.width, whole.width - layer * size.width), depth: 1 },
  })).filter(({ extent }) => extent.width > 0);

// 9 and 10. Shaders, and the pipeline. Its layout lists what they will read.

const setLayout = vk.vkCreateDescriptorSetLayout(device, {
  pBindings: [
    {
      binding: 0,
      descriptorType: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
      descriptorCount: 1,
      stageFlags: VK.SHADER_STAGE_VERTEX_BIT,
    },
    {
      binding: 1,
      descriptorType: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
      descriptorCount: 1,
      stageFlags: VK.SHADER_STAGE_FRAGMENT_BIT,
    },
  ],
});
own(scope, setLayout, vk.vkDestroyDescriptorSetLayout);
const layout = vk.vkCreatePipelineLayout(device, { pSetLayouts: [setLayout] });
own(scope, layout, vk.vkDestroyPipelineLayout);

function createPipeline(): vk.VkPipeline {
  const code = ['triangle.vert', 'triangle.frag'].map((name) => vk.compileGlsl(join(here, name)));
  const modules = code.map((pCode) => vk.vkCreateShaderModule(device, { pCode }));
  const [made] = vk.vkCreateGraphicsPipelines(device, null, [
    {
      // #if classic
      renderPass,
      // #end
      // #if dynamic
      pNext: {
        VkPipelineRenderingCreateInfo: {
          viewMask,
          pColorAttachmentFormats: [colourFormat],
          depthAttachmentFormat: depthFormat,
        },
      },
      // #end
      layout,
      pStages: [
        { stage: VK.SHADER_STAGE_VERTEX_BIT, module: modules[0], pName: 'main' },
        {
          stage: VK.SHADER_STAGE_FRAGMENT_BIT,
          module: modules[1],
          pName: 'main',
          // The shader's FORMAT_ENCODES.
          pSpecializationInfo: {
            pMapEntries: [{ constantID: 0, offset: 0, size: 4 }],
            pData: new Uint8Array(Uint32Array.of(Number(isSrgb(colourFormat))).buffer),
          },
        },
      ],
      pVertexInputState: {
        pVertexBindingDescriptions: [{ binding: 0, stride: 8 * 4 }],
        pVertexAttributeDescriptions: [
          { location: 0, format: VK.FORMAT_R32G32B32_SFLOAT, offset: 0 },
          { location: 1, format: VK.FORMAT_R32G32B32_SFLOAT, offset: 3 * 4 },
          { location: 2, format: VK.FORMAT_R32G32_SFLOAT, offset: 6 * 4 },
        ],
      },
      pInputAssemblyState: { topology: VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST },
      pViewportState: { viewportCount: 1, scissorCount: 1 },
      pDynamicState: { pDynamicStates: [VK.DYNAMIC_STATE_VIEWPORT, VK.DYNAMIC_STATE_SCISSOR] },
      pRasterizationState: {
        cullMode: VK.CULL_MODE_BACK_BIT,
        frontFace: VK.FRONT_FACE_COUNTER_CLOCKWISE,
        lineWidth: 1,
      },
      pMultisampleState: { rasterizationSamples: VK.SAMPLE_COUNT_1_BIT },
      pDepthStencilState: {
        depthTestEnable: true,
        depthWriteEnable: true,
        depthCompareOp: VK.COMPARE_OP_LESS,
      },
      pColorBlendState: { pAttachments: [{ ...BLEND, colorWriteMask: 0b1111 }] },
    },
  ]);
  for (const module of modules) vk.vkDestroyShaderModule(device, module);
  return made;
}

let pipeline = createPipeline();
scope.defer('pipeline', () => vk.vkDestroyPipeline(device, pipeline));

// 14. Commands. This comes early here, because even an upload is a command.

const commandPool = vk.vkCreateCommandPool(device, {
  flags: VK.COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
  queueFamilyIndex: queueFamily,
});
own(scope, commandPool, vk.vkDestroyCommandPool);
const ONE_TIME = { flags: VK.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };

/** Records commands, runs them, and waits. That is simple, and too slow for a frame. */
function runNow(record: (commands: vk.VkCommandBuffer) => void): void {
  const [commands] = vk.vkAllocateCommandBuffers(device, { commandPool, commandBufferCount: 1 });
  vk.vkBeginCommandBuffer(commands, ONE_TIME);
  record(commands);
  vk.vkEndCommandBuffer(commands);
  vk.vkQueueSubmit2(queue, [{ pCommandBufferInfos: [{ commandBuffer: commands }] }], null);
  vk.vkQueueWaitIdle(queue);
  vk.vkFreeCommandBuffers(device, commandPool, [commands]);
}

// 11. Buffers. The fastest memory may be hidden from the CPU, so data goes by a staging buffer.

function upload(
  data: Uint8Array,
  copy: (commands: vk.VkCommandBuffer, staging: vk.VkBuffer) => void,
): void {
  const brief = scope.child('upload');
  const staging = createBuffer(brief, data.length, VK.BUFFER_USAGE_TRANSFER_SRC_BIT, MAPPABLE);
  new Uint8Array(staging.map()).set(data);
  runNow((commands) => copy(commands, staging.buffer));
  brief.close();
}

// prettier-ignore
const VERTICES = Float32Array.of(
  // x, y, z       red, green, blue   u, v
   0,  0.866, 0,   1, 0, 0,            0.5,  -0.05,
  -1, -0.866, 0,   0, 1, 0,           -0.25,  1.25,
   1, -0.866, 0,   0, 0, 1,            1.25,  1.25,
);
const vertexUsage = VK.BUFFER_USAGE_VERTEX_BUFFER_BIT | VK.BUFFER_USAGE_TRANSFER_DST_BIT;
const vertices = createBuffer(scope, VERTICES.byteLength, vertexUsage, ON_DEVICE).buffer;
upload(new Uint8Array(VERTICES.buffer), (commands, staging) => {
  vk.vkCmdCopyBuffer(commands, staging, vertices, [{ size: VERTICES.byteLength }]);
  afterCopy(commands, VK.PIPELINE_STAGE_2_VERTEX_INPUT_BIT, VK.ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT);
});

// 12. Texture: a checker, whose bytes are encoded as sRGB.

const TEXTURE_SIZE = { width: 64, height: 64 };
const texels = new Uint8Array(4 * 64 * 64).fill(255);
for (let y = 0; y < 64; y++) {
  for (let x = 0; x < 64; x++) if ((x ^ y) & 8) texels.set([170, 170, 170], 4 * (64 * y + x));
}
const textureUsage = VK.IMAGE_USAGE_SAMPLED_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
const texture = createImage(scope, VK.FORMAT_R8G8B8A8_SRGB, TEXTURE_SIZE, textureUsage);
upload(texels, (commands, staging) => {
  imageBarrier(commands, texture, NOTHING, COPIED_TO);
  vk.vkCmdCopyBufferToImage(
    commands,
    staging,
    texture.image,
    VK.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
    [
      {
        imageSubresource: { aspectMask: VK.IMAGE_ASPECT_COLOR_BIT, layerCount: 1 },
        imageExtent: { ...TEXTURE_SIZE, depth: 1 },
      },
    ],
  );
  imageBarrier(commands, texture, COPIED_TO, SAMPLED);
});
const sampler = vk.vkCreateSampler(device, {
  magFilter: FILTER,
  minFilter: FILTER,
  addressModeU: ADDRESSING,
  addressModeV: ADDRESSING,
});
own(scope, sampler, vk.vkDestroySampler);

// 13 and 15. Each frame in flight has its own uniforms, descriptor set, commands and signals.

const descriptorPool = vk.vkCreateDescriptorPool(device, {
  maxSets: FRAMES_IN_FLIGHT,
  pPoolSizes: [
    { type: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER, descriptorCount: FRAMES_IN_FLIGHT },
    { type: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, descriptorCount: FRAMES_IN_FLIGHT },
  ],
});
own(scope, descriptorPool, vk.vkDestroyDescriptorPool);

const frames = Array.from({ length: FRAMES_IN_FLIGHT }, () => {
  // The vertex shader's six matrices.
  const uniforms = createBuffer(scope, 6 * 16 * 4, VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT, MAPPABLE);
  const [set] = vk.vkAllocateDescriptorSets(device, { descriptorPool, pSetLayouts: [setLayout] });
  const writes = [
    {
      dstSet: set,
      dstBinding: 0,
      descriptorType: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
      pBufferInfo: [{ buffer: uniforms.buffer, range: VK.WHOLE_SIZE }],
    },
    {
      dstSet: set,
      dstBinding: 1,
      descriptorType: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
      pImageInfo: [
        { sampler, imageView: texture.view, imageLayout: VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL },
      ],
    },
  ];
  vk.vkUpdateDescriptorSets(device, writes, []);
  // The fence starts signalled, so that the first wait returns at once.
  const finished = vk.vkCreateFence(device, { flags: VK.FENCE_CREATE_SIGNALED_BIT });
  return {
    set,
    toClip: new Float32Array(uniforms.map()),
    commands: vk.vkAllocateCommandBuffers(device, { commandPool, commandBufferCount: 1 })[0],
    finished: own(scope, finished, vk.vkDestroyFence),
    imageAcquired: own(scope, vk.vkCreateSemaphore(device, {}), vk.vkDestroySemaphore),
  };
});
type Frame = (typeof frames)[number];

// 16. A frame.

/** A camera for each layer, which looks at the triangle from far enough back that it fits. */
function aimEyes(toClip: Float32Array, { width, height }: Size): void {
  const distance = 2.4 * Math.max(1, height / width);
  const [near, far] = [0.1, 2 * distance];
  for (let layer = 0; layer < LAYERS; layer++) {
    const turn = Math.atan(0.2 * (layer - (LAYERS - 1) / 2));
    const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
    const [across, deep, away] = [(2 * height) / width, far / (far - near), distance / cos];
    // Projection times view, a column to a line. Y is negated, since in clip space it points down.
    // prettier-ignore
    toClip.set([
      across * cos,   0,  -deep * sin,           -sin,
      0,             -2,   0,                     0,
      -across * sin,  0,  -deep * cos,           -cos,
      0,              0,   deep * (away - near),  away,
    ], 16 * layer);
  }
}

function recordTriangle(
  commands: vk.VkCommandBuffer,
  frame: Frame,
  into: Attachments,
  index: number,
) {
  const { size: extent } = into;
  aimEyes(frame.toClip, extent);
  // An sRGB image encodes its clear colour too.
  const decode = (value: number) =>
    isSrgb(colourFormat) ? ((value + 0.055) / 1.055) ** 2.4 : value;
  const clearColour = { color: { float32: [0.24, 0.28, 0.36, 1].map(decode) } };
  const clearDepth = { depthStencil: { depth: 1 } };

  // #if classic
  const begin = {
    renderPass,
    framebuffer: into.framebuffers[index],
    renderArea: { extent },
    pClearValues: [clearColour, clearDepth],
  };
  vk.vkCmdBeginRenderPass(commands, begin, VK.SUBPASS_CONTENTS_INLINE);
  // #end
  // #if dynamic
  const [colour, afterwards] = [into.colours[index], isOffscreen ? COPIED_FROM : PRESENTED];
  imageBarrier(commands, colour, discarding(afterwards), DRAWN_IN);
  imageBarrier(commands, into.depth, discarding(DEPTH_TESTED), DEPTH_TESTED);
  vk.vkCmdBeginRendering(commands, {
    renderArea: { extent },
    layerCount: 1,
    viewMask,
    pColorAttachments: [
      {
        imageView: colour.view,
        imageLayout: VK.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
        storeOp: VK.ATTACHMENT_STORE_OP_STORE,
        clearValue: clearColour,
      },
    ],
    pDepthAttachment: {
      imageView: into.depth.view,
      imageLayout: VK.IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
      loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
      storeOp: VK.ATTACHMENT_STORE_OP_DONT_CARE,
      clearValue: clearDepth,
    },
  });
  // #end
  vk.vkCmdBindPipeline(commands, VK.PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vk.vkCmdSetViewport(commands, 0, [{ ...extent, minDepth: 0, maxDepth: 1 }]);
  vk.vkCmdSetScissor(commands, 0, [{ extent }]);
  vk.vkCmdBindVertexBuffers(commands, 0, [vertices], [0]);
  vk.vkCmdBindDescriptorSets(commands, VK.PIPELINE_BIND_POINT_GRAPHICS, layout, 0, [frame.set], []);
  vk.vkCmdDraw(commands, 3, 1, 0, 0);
  // #if classic
  vk.vkCmdEndRenderPass(commands);
  // #end
  // #if dynamic
  vk.vkCmdEndRendering(commands);
  imageBarrier(commands, colour, DRAWN_IN, afterwards);
  // #end
}

/** Returns false if the swapchain no longer suits the window. */
function drawFrame(frame: Frame, screen: ReturnType<typeof createSwapchain>): boolean {
  const { commands, finished, imageAcquired } = frame;
  const { swapchain } = screen;
  // Wait for the frame that last used these commands, and then borrow an image.
  vk.vkWaitForFences(device, [finished], true, FOR_EVER);
  const { result, value: index } = vk.vkAcquireNextImageKHR(
    device,
    swapchain,
    100_000_000n,
    imageAcquired,
    null,
  );
  if (result === VK.TIMEOUT || result === VK.NOT_READY) return true;

  vk.vkBeginCommandBuffer(commands, ONE_TIME);
  recordTriangle(commands, frame, screen, isOffscreen ? 0 : index);
  if (isOffscreen) {
    const [from, to] = [screen.colours[0], screen.images[index]];
    const regions = placesOfLayers(screen.extent, screen).map(({ subresource, x, extent }) => ({
      srcSubresource: subresource,
      dstSubresource: { ...subresource, baseArrayLayer: 0 },
      dstOffset: { x },
      extent,
    }));
    imageBarrier(commands, to, discarding(PRESENTED), COPIED_TO);
    vk.vkCmdCopyImage(commands, from.image, COPIED_FROM[2], to.image, COPIED_TO[2], regions);
    imageBarrier(commands, to, COPIED_TO, PRESENTED);
  }
  vk.vkEndCommandBuffer(commands);

  // Draw only once the image is free, and show it only once it is drawn.
  const imageDrawn = screen.imageDrawn[index];
  const batch = {
    pWaitSemaphoreInfos: [{ semaphore: imageAcquired, stageMask: DRAWING }],
    pCommandBufferInfos: [{ commandBuffer: commands }],
    pSignalSemaphoreInfos: [{ semaphore: imageDrawn, stageMask: DRAWING }],
  };
  vk.vkResetFences(device, [finished]);
  vk.vkQueueSubmit2(queue, [batch], finished);
  const showing = {
    pWaitSemaphores: [imageDrawn],
    pSwapchains: [swapchain],
    pImageIndices: [index],
  };
  return vk.vkQueuePresentKHR(queue, showing) === VK.SUCCESS && result === VK.SUCCESS;
}

/** A shader that does not compile leaves the last pipeline in use. */
function reloadShaders(): void {
  try {
    const next = createPipeline();
    vk.vkDeviceWaitIdle(device);
    vk.vkDestroyPipeline(device, pipeline);
    pipeline = next;
  } catch (error) {
    console.error((error as Error).message);
  }
}

async function runWindow(display: vk.Display, window: vk.Window, surface: vk.VkSurfaceKHR) {
  // An editor saves in several steps, so wait until it has finished.
  let reload: NodeJS.Timeout | undefined;
  const watcher = watch(here, (_, name) => {
    if (!/\.(vert|frag|glsl)$/.test(name ?? '')) return;
    clearTimeout(reload);
    reload = setTimeout(reloadShaders, 100);
  });
  scope.defer('watcher', () => (clearTimeout(reload), watcher.close()));

  // What has the window's size.
  let sized: vk.Scope | undefined;
  let screen: ReturnType<typeof createSwapchain> | undefined;
  for (let count = 0; ; count++) {
    // Lets Node deliver the layer's messages, and news of saved files.
    await setImmediate();
    display.pumpEvents(window.minimised ? 0.1 : 0);
    const events = window.events.splice(0);
    if (
      events.some(
        (event) => event.type === 'close' || (event.type === 'key' && event.key === 'escape'),
      )
    )
      return;

    const size = window.framebufferSize;
    if (window.minimised || size.width === 0 || size.height === 0) continue;
    if (size.width !== screen?.windowSize.width || size.height !== screen.windowSize.height) {
      vk.vkDeviceWaitIdle(device);
      sized?.close();
      sized = scope.child('swapchain');
      screen = createSwapchain(sized, surface, size);
    }
    try {
      if (!drawFrame(frames[count % FRAMES_IN_FLIGHT], screen)) screen = undefined;
    } catch (error) {
      if (!(error instanceof vk.VulkanError && error.result === VK.ERROR_OUT_OF_DATE_KHR))
        throw error;
      screen = undefined;
    }
  }
}

async function drawToFile(path: string): Promise<void> {
  const attachments = createAttachments(scope, SIZE, []);
  const bytes = 4 * SIZE.width * SIZE.height;
  const { buffer, map } = createBuffer(scope, bytes, VK.BUFFER_USAGE_TRANSFER_DST_BIT, MAPPABLE);
  runNow((commands) => {
    recordTriangle(commands, frames[0], attachments, 0);
    for (const { subresource, x, extent } of placesOfLayers(SIZE, attachments)) {
      vk.vkCmdCopyImageToBuffer(commands, attachments.colours[0].image, COPIED_FROM[2], buffer, [
        {
          bufferOffset: 4 * x,
          bufferRowLength: SIZE.width,
          imageSubresource: subresource,
          imageExtent: extent,
        },
      ]);
      afterCopy(
        commands,
        COPYING | VK.PIPELINE_STAGE_2_HOST_BIT,
        VK.ACCESS_2_TRANSFER_WRITE_BIT | VK.ACCESS_2_HOST_READ_BIT,
      );
    }
  });
  await writePng(path, { ...SIZE, pixels: new Uint8Array(map()).slice() });
}

try {
  if (outputFile) await drawToFile(outputFile);
  else if (display && window && surface) await runWindow(display, window, surface);
} finally {
  // Nothing may be destroyed while the device is using it.
  vk.vkDeviceWaitIdle(device);
  scope.close();
}
