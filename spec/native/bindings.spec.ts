import { describeValue } from '../../app/native/describe-call.ts';
import * as structs from '../../app/native/generated/structs.ts';
import {
  traceCalls,
  VK,
  vkCreateInstance,
  vkEnumerateInstanceVersion,
} from '../../app/native/vulkan.ts';
import { claimsOf, falseInC } from '../support/c-claims.ts';

test("every struct's layout and every constant agrees with the C compiler [needs Linux]", () => {
  const claims = claimsOf(structs, VK, 'VK');
  expect(claims.length).toBeGreaterThan(3000);
  const header = '#define VK_ENABLE_BETA_EXTENSIONS\n#include <vulkan/vulkan.h>';
  expect(falseInC([...claims, 'sizeof(VkExtent2D) == 9'], header)).toBe(
    'sizeof(VkExtent2D) == 9\n',
  );
});

test('an error names the call and the result', () => {
  const info = { ppEnabledLayerNames: ['VK_LAYER_KHRONOS_validation', 'VK_LAYER_absent'] };
  expect(() => vkCreateInstance(info)).toThrow(
    'vkCreateInstance failed with VK_ERROR_LAYER_NOT_PRESENT',
  );
});

test('a hook sees each call and its result, until it is removed', () => {
  const seen = [];
  const stop = traceCalls((call, proceed) => (seen.push(call), proceed()));
  const version = vkEnumerateInstanceVersion();
  stop();
  expect(vkEnumerateInstanceVersion()).toBe(version);
  expect(seen).toEqual([{ name: 'vkEnumerateInstanceVersion', args: {}, result: VK.SUCCESS }]);
});

test('arguments are described by the names of their enums and flags, through pNext too', () => {
  const barrier = {
    srcStageMask: VK.PIPELINE_STAGE_2_NONE,
    dstAccessMask: VK.ACCESS_2_SHADER_READ_BIT | VK.ACCESS_2_SHADER_WRITE_BIT,
  };
  expect(
    describeValue(
      { commandBuffer: 255n, pDependencyInfo: { pMemoryBarriers: [barrier] } },
      'vkCmdPipelineBarrier2',
    ),
  ).toEqual({
    commandBuffer: '0xff',
    pDependencyInfo: {
      pMemoryBarriers: [
        {
          srcStageMask: 'VK_PIPELINE_STAGE_2_NONE',
          dstAccessMask: 'VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT',
        },
      ],
    },
  });
  const pNext = {
    VkPipelineRenderingCreateInfo: { pColorAttachmentFormats: [VK.FORMAT_R8_UNORM] },
  };
  expect(JSON.stringify(describeValue({ pNext }, 'VkGraphicsPipelineCreateInfo'))).toContain(
    'VK_FORMAT_R8_UNORM',
  );
});

test('a description has only the members of its struct, and handles by name', () => {
  const viewport = { x: 1, y: 2, width: 3, height: 4, minDepth: 0 };
  const args = { commandBuffer: 7n, pScissors: [{ offset: viewport, extent: viewport }] };
  expect(describeValue(args, 'vkCmdSetScissor', (handle) => `number ${handle}`)).toEqual({
    commandBuffer: 'number 7',
    pScissors: [{ offset: { x: 1, y: 2 }, extent: { width: 3, height: 4 } }],
  });
});
