// `vitrail/vulkan`, used as another program would use it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withVulkan } from '../../app/headless/session.ts';
import * as vk from '../../app/library-vulkan.ts';
import { startInstance } from '../../app/stages/start-device.ts';
import { folderWith } from '../support/files.ts';

const { VK } = vk;

const withDevice = (use) =>
  withVulkan({ validate: true }, (scope, request) => {
    const [physical] = vk.vkEnumeratePhysicalDevices(startInstance(scope, request).instance);
    const device = vk.vkCreateDevice(physical, {
      pNext: {
        // A chain within a chain.
        VkPhysicalDeviceFeatures2: {
          pNext: {
            VkPhysicalDeviceVulkan12Features: {
              bufferDeviceAddress: true,
              timelineSemaphore: true,
            },
          },
        },
        VkPhysicalDeviceVulkan13Features: { synchronization2: true },
      },
      pQueueCreateInfos: [{ queueFamilyIndex: 0, pQueuePriorities: [1] }],
    });
    scope.defer('device', () => vk.vkDestroyDevice(device));
    const make = (kind, info) => {
      const handle = vk[`vkCreate${kind}`](device, info);
      scope.defer(kind, () => vk[`vkDestroy${kind}`](device, handle));
      return handle;
    };
    return use({ physical, device, scope, make });
  });

test("it has every command of the C header's versions 1.0 to 1.3, and of the swapchain", () => {
  const header = readFileSync('/usr/include/vulkan/vulkan_core.h', 'utf8');
  const wanted = header
    .split(/^#define (?=VK_(?:VERSION_\d_\d|[A-Z]+_[a-z0-9_]+) 1$)/m)
    .filter((part) => /^VK_(VERSION_1_[0-3]|KHR_surface|KHR_swapchain) /.test(part))
    .flatMap((part) => part.match(/(?<=VKAPI_CALL )vk\w+/g));
  expect(wanted.length).toBeGreaterThan(220);
  expect(wanted.filter((name) => typeof vk[name] !== 'function')).toEqual([]);
});

test('an undefined constant throws', () => {
  expect(() => VK.BUFFER_USAGE_STORAGE_BIT).toThrow(
    'VK.BUFFER_USAGE_STORAGE_BIT is not a constant',
  );
  expect(() => VK.VK_SUCCESS).toThrow('leave out the VK_');
  expect(VK.PIPELINE_STAGE_2_TRANSFER_BIT).toBe(0x1000n);
});

test('a slip throws before the driver sees it, and names itself', () =>
  withDevice(({ device }) => {
    const usage = VK.BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const slips = [
      [{ size: 4, usge: usage }, 'VkBufferCreateInfo has no member "usge"; it has '],
      [
        { size: 4, usage: vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT },
        'usage must be a whole number, and is undefined',
      ],
      [{ size: '4', usage }, "size must be a whole number, and is '4'"],
      [{ size: 4, usage, sType: 12 }, 'sType is filled in for you'],
      [{ size: 4, usage, pNext: { VkExtent2D: {} } }, 'pNext cannot hold "VkExtent2D"'],
      [
        { size: 4, usage, pNext: { VkExternalMemoryBufferCreateInfo: { types: 1 } } },
        'no member "types"',
      ],
      [
        { size: 4, usage, pQueueFamilyIndices: [0, undefined] },
        'has an element 1 that is undefined',
      ],
      [{ size: 4, usage, queueFamilyIndexCount: 2, pQueueFamilyIndices: [0] }, 'differ in length'],
      [undefined, 'argument 2 of vkCreateBuffer is undefined'],
    ];
    for (const [info, words] of slips) expect(() => vk.vkCreateBuffer(device, info)).toThrow(words);
    expect(() => vk.vkCreateImage(device, { extent: { widht: 1 } })).toThrow(
      'VkExtent3D has no member "widht"',
    );
    expect(() => vk.vkCmdDispatch(device, 1.5, 1, 1)).toThrow('argument 2 of vkCmdDispatch is 1.5');
    expect(() => vk.vkCreateBuffer(device)).toThrow('takes 2 arguments, and was given 1');
  }));

test('a compute shader writes through a device address, and signals a timeline semaphore', () =>
  withDevice(({ physical, device, scope, make }) => {
    const folder = folderWith({
      'words.glsl': 'layout(buffer_reference, std430) buffer Words { uint words[]; };',
      'squares.comp': `#version 450
        #extension GL_GOOGLE_include_directive : require
        #extension GL_EXT_buffer_reference : require
        #include "words.glsl"
        layout(push_constant) uniform Pushed { Words target; };
        void main() { uint i = gl_GlobalInvocationID.x; target.words[i] = i * i + EXTRA; }`,
    });
    const buffer = make('Buffer', {
      size: 16,
      usage: VK.BUFFER_USAGE_STORAGE_BUFFER_BIT | VK.BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    });
    const { size, memoryTypeBits } = vk.vkGetBufferMemoryRequirements2(device, {
      buffer,
    }).memoryRequirements;
    const memory = vk.vkAllocateMemory(device, {
      pNext: { VkMemoryAllocateFlagsInfo: { flags: VK.MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT } },
      allocationSize: size,
      memoryTypeIndex: vk
        .vkGetPhysicalDeviceMemoryProperties(physical)
        .memoryTypes.findIndex(
          ({ propertyFlags }, index) =>
            (memoryTypeBits >> index) & 1 && propertyFlags & VK.MEMORY_PROPERTY_HOST_COHERENT_BIT,
        ),
    });
    scope.defer('memory', () => vk.vkFreeMemory(device, memory));
    vk.vkBindBufferMemory(device, buffer, memory, 0);

    const stageFlags = VK.SHADER_STAGE_COMPUTE_BIT;
    const module = make('ShaderModule', {
      pCode: vk.compileGlsl(join(folder, 'squares.comp'), { defines: ['EXTRA 7'] }),
    });
    const layout = make('PipelineLayout', { pPushConstantRanges: [{ stageFlags, size: 8 }] });
    const [cache, feedback] = [make('PipelineCache', {}), {}];
    const [pipeline] = vk.vkCreateComputePipelines(device, cache, [
      {
        pNext: {
          VkPipelineCreationFeedbackCreateInfo: {
            pPipelineCreationFeedback: feedback,
            pPipelineStageCreationFeedbacks: [{}],
          },
        },
        layout,
        stage: { stage: stageFlags, module, pName: 'main' },
      },
    ]);
    scope.defer('pipeline', () => vk.vkDestroyPipeline(device, pipeline));
    expect(feedback).toEqual({ flags: expect.any(Number), duration: expect.any(BigInt) });
    // A cache starts with the length of its header, the header's version and the vendor.
    expect([...new Uint32Array(vk.vkGetPipelineCacheData(device, cache).buffer, 0, 3)]).toEqual([
      32,
      1,
      vk.vkGetPhysicalDeviceProperties(physical).vendorID,
    ]);

    const [commandBuffer] = vk.vkAllocateCommandBuffers(device, {
      commandPool: make('CommandPool', {}),
      commandBufferCount: 1,
    });
    vk.vkBeginCommandBuffer(commandBuffer, {});
    vk.vkCmdSetBlendConstants(commandBuffer, [1, 1, 1, 1]);
    vk.vkCmdBindPipeline(commandBuffer, VK.PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vk.vkCmdPushConstants(
      commandBuffer,
      layout,
      stageFlags,
      0,
      BigUint64Array.of(vk.vkGetBufferDeviceAddress(device, { buffer })),
    );
    vk.vkCmdDispatch(commandBuffer, 4, 1, 1);
    vk.vkCmdPipelineBarrier(
      commandBuffer,
      VK.PIPELINE_STAGE_COMPUTE_SHADER_BIT,
      VK.PIPELINE_STAGE_HOST_BIT,
      0,
      [{ srcAccessMask: VK.ACCESS_SHADER_WRITE_BIT, dstAccessMask: VK.ACCESS_HOST_READ_BIT }],
      [],
      [],
    );
    vk.vkEndCommandBuffer(commandBuffer);
    const semaphore = make('Semaphore', {
      pNext: { VkSemaphoreTypeCreateInfo: { semaphoreType: VK.SEMAPHORE_TYPE_TIMELINE } },
    });
    const queue = vk.vkGetDeviceQueue(device, 0, 0);
    const signal = { semaphore, value: 5n, stageMask: VK.PIPELINE_STAGE_2_ALL_COMMANDS_BIT };
    vk.vkQueueSubmit2(
      queue,
      [{ pCommandBufferInfos: [{ commandBuffer }], pSignalSemaphoreInfos: [signal] }],
      null,
    );
    vk.vkQueueWaitIdle(queue);
    expect(vk.vkGetSemaphoreCounterValue(device, semaphore)).toBe(5n);
    const mapped = vk.memoryAt(vk.vkMapMemory(device, memory, 0, VK.WHOLE_SIZE, 0), 16);
    expect([...new Uint32Array(mapped)]).toEqual([7, 8, 11, 16]);
  }));

test('a compile error has its file and line, through includes and defines', () => {
  const folder = folderWith({
    'a.frag':
      '// Before the version.\n#version 450\n#include "b.glsl"\nvoid main() { int y = OWN; }',
    'b.glsl': '\nint x = INCLUDED;',
    'c.frag': '#version 450\n#include "absent.glsl"',
  });
  const compile =
    (name, ...defines) =>
    () =>
      vk.compileGlsl(join(folder, name), { defines });
  expect(compile('a.frag', 'OWN 1')).toThrow(/b\.glsl:2: 'INCLUDED' : undeclared identifier$/);
  expect(compile('a.frag', 'INCLUDED 1')).toThrow(/a\.frag:4: 'OWN'/);
  expect(compile('c.frag')).toThrow(/c\.frag:2: there is no absent\.glsl/);
  expect(compile('b.glsl')).toThrow(vk.GlslError);
});
