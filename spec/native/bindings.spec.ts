import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describeValue } from '../../app/native/describe-call.ts';
import * as structs from '../../app/native/generated/structs.ts';
import {
  traceCalls,
  VK,
  vkCreateInstance,
  vkEnumerateInstanceVersion,
} from '../../app/native/vulkan.ts';
import { folderWith } from '../support/files.ts';

test("every struct's layout and every constant agrees with the C compiler [needs Linux]", () => {
  const claims = [
    ...Object.entries(structs).flatMap(([name, { size, offsets }]) => [
      `sizeof(${name}) == ${size}`,
      ...Object.entries(offsets).map(
        ([member, offset]) => `offsetof(${name}, ${member}) == ${offset}`,
      ),
    ]),
    ...Object.entries(VK).map(([name, value]) =>
      typeof value === 'string'
        ? `!strcmp(VK_${name}, ${JSON.stringify(value)})`
        : `VK_${name} == ${BigInt(value)}LL`,
    ),
  ];
  expect(claims.length).toBeGreaterThan(3000);
  // Not static assertions: to C, the 64-bit flags are variables.
  const falseOnes = (lines) => {
    const checks = lines
      .map((claim) => `if (!(${claim})) puts(${JSON.stringify(claim)});`)
      .join('\n');
    const cwd = folderWith({
      'claims.c': `#include <stdio.h>\n#include <string.h>\n#include <vulkan/vulkan.h>\nint main(void) {\n${checks}\n}`,
    });
    execFileSync('gcc', ['-DVK_ENABLE_BETA_EXTENSIONS', 'claims.c', '-o', 'claims'], { cwd });
    return execFileSync(join(cwd, 'claims'), { encoding: 'utf8' });
  };
  expect(falseOnes([...claims, 'sizeof(VkExtent2D) == 9'])).toBe('sizeof(VkExtent2D) == 9\n');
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
