// Runs the radix sort on seeded keys. Lavapipe fixes its subgroup size when it loads, so each size
// needs a process of its own.
import { seededRandom } from '../../dist/core/random.js';
import { memoryBarrier, Uses } from '../../dist/gpu/barriers.js';
import { createMappedBuffer } from '../../dist/gpu/buffer.js';
import { EMPTY_RENDERER } from '../../dist/gpu/renderer.js';
import { loadShaders } from '../../dist/gpu/shaders.js';
import { withVulkan } from '../../dist/headless/session.js';
import { VK, vkCmdCopyBuffer, vkCmdPipelineBarrier2 } from '../../dist/native/vulkan.js';
import { deviceSort } from '../../dist/render/splats/device-sorter.js';
import { CULLED } from '../../dist/render/splats/host/radix-sort.js';
import { Engine } from '../../dist/stages/engine.js';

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
  const size = { width: 1, height: 1 };
  const engine = await Engine.start(scope, {
    ...request,
    size,
    layers: 1,
    renderer: EMPTY_RENDERER,
    job: {},
  });
  const { gpu } = engine.context;
  const sorter = deviceSort.pipelines(gpu, scope, loadShaders(gpu, scope, deviceSort.shaders))(
    scope,
    COUNT,
    1,
  );
  const usage = VK.BUFFER_USAGE_TRANSFER_SRC_BIT | VK.BUFFER_USAGE_TRANSFER_DST_BIT;
  const host = createMappedBuffer(
    gpu,
    scope,
    { label: 'keys', size: 4 * COUNT, usage },
    'readback',
  );
  const words = new Uint32Array(host.contents);
  words.set(keys);

  const frame = engine.submit((each) => {
    const barrier = (from, to) => vkCmdPipelineBarrier2(each.commands, memoryBarrier(from, to));
    vkCmdCopyBuffer(each.commands, host.handle, sorter.keys.handle, [{ size: 4 * COUNT }]);
    barrier(Uses.copyTarget, Uses.compute);
    sorter.sort(each, COUNT, 1);
    barrier(Uses.compute, Uses.copySource);
    vkCmdCopyBuffer(each.commands, sorter.order.handle, host.handle, [{ size: 4 * COUNT }]);
    barrier(Uses.copyTarget, Uses.hostRead);
  });
  frame.wait();
  const misplaced = expected.filter((index, place) => words[place] !== index).length;
  console.log(JSON.stringify({ subgroup: gpu.facts.limits.subgroupSize, misplaced }));
});
