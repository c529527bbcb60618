// Runs the radix sort on seeded keys. Lavapipe fixes its subgroup size when it loads, so each size
// needs a process of its own.
import { seededRandom } from '../../dist/core/random.js';
import { memoryBarrier, Uses } from '../../dist/gpu/barriers.js';
import { createMappedBuffer } from '../../dist/gpu/buffer.js';
import { framesOf } from '../../dist/gpu/frame.js';
import { withVulkan } from '../../dist/headless/session.js';
import { VK, vkCmdCopyBuffer, vkCmdPipelineBarrier2 } from '../../dist/native/vulkan.js';
import { createDeviceSorter } from '../../dist/render/splats/device-sorter.js';
import { CULLED } from '../../dist/render/splats/host/radix-sort.js';
import { startDevice } from '../../dist/stages/start-device.js';

const COUNT = 100_000;
const random = seededRandom(5);
// A tenth are culled, and a third tie with many others.
const keys = Uint32Array.from({ length: COUNT }, (_, i) =>
  i % 10 === 3 ? CULLED : random() * (i % 3 ? 2 ** 31 : 50),
);
const expected = [...keys.keys()]
  .filter((i) => (keys[i] | 0) !== CULLED)
  .sort((a, b) => keys[a] - keys[b]);

await withVulkan({ validate: true, device: 'llvmpipe' }, async (scope, request) => {
  const { gpu } = startDevice(scope, request);
  const sorter = createDeviceSorter({ gpu, scope, layers: 1 }, COUNT);
  const usage = VK.BUFFER_USAGE_TRANSFER_SRC_BIT | VK.BUFFER_USAGE_TRANSFER_DST_BIT;
  const host = createMappedBuffer(
    gpu,
    scope,
    { label: 'keys', size: 4 * COUNT, usage },
    'readback',
  );
  const words = new Uint32Array(host.contents);
  words.set(keys);

  const frame = framesOf(gpu).begin();
  const barrier = (from, to) => vkCmdPipelineBarrier2(frame.commands, memoryBarrier(from, to));
  vkCmdCopyBuffer(frame.commands, host.handle, sorter.keys.handle, [{ size: 4 * COUNT }]);
  barrier(Uses.copyTarget, Uses.compute);
  sorter.sort(frame, COUNT, 1);
  barrier(Uses.compute, Uses.copySource);
  vkCmdCopyBuffer(frame.commands, sorter.order.handle, host.handle, [{ size: 4 * COUNT }]);
  barrier(Uses.copyTarget, Uses.hostRead);
  frame.submit();
  frame.wait();
  const misplaced = expected.filter((index, place) => words[place] !== index).length;
  console.log(JSON.stringify({ subgroup: gpu.facts.limits.subgroupSize, misplaced }));
});
