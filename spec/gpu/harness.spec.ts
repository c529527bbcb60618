// Proves that the checks which every other test relies on can fail.
import { defaultView } from '../../app/core/view.ts';
import { createBuffer } from '../../app/gpu/buffer.ts';
import { Recorder } from '../../app/gpu/commands.ts';
import { Renderer } from '../../app/gpu/renderer.ts';
import { isAboutOtherDrivers } from '../../app/gpu/validation-layer.ts';
import { withVulkan } from '../../app/headless/session.ts';
import { traceCalls, VK, vkCmdCopyBuffer, vkCreateFence } from '../../app/native/vulkan.ts';
import { startDevice } from '../../app/stages/start-device.ts';
import { audit } from '../support/audit.ts';
import { draw } from '../support/draw.ts';
import { randomSplats } from '../support/splats.ts';

const size = { width: 8, height: 8 };
const withEmptyRenderer = (work) =>
  withVulkan({ validate: true }, async (scope, request) =>
    work(new Renderer(startDevice(scope, request).gpu, scope, size), scope),
  );

test('a clean start-up and frame pass', async () => {
  const pictures = await withEmptyRenderer((renderer) => {
    renderer.render({ ...defaultView([]), background: [1, 0, 0.2, 1] });
    return renderer.capture();
  });
  expect([...pictures[0].pixels.subarray(0, 4)]).toEqual([255, 0, 51, 255]);
});

test('an invalid call fails', async () => {
  const run = withEmptyRenderer(({ gpu }, scope) =>
    createBuffer(gpu, scope, { label: 'no usage', size: 16, usage: 0 }),
  );
  await expect(run).rejects.toMatchObject({
    exitStatus: 4,
    message: expect.stringMatching(/VUID-VkBufferCreateInfo/),
  });
});

test('a hazard between two submits fails', async () => {
  const run = withEmptyRenderer(({ gpu }, scope) => {
    const usage = VK.BUFFER_USAGE_TRANSFER_SRC_BIT | VK.BUFFER_USAGE_TRANSFER_DST_BIT;
    const [from, to] = ['from', 'to'].map((label) =>
      createBuffer(gpu, scope, { label, size: 16, usage }),
    );
    for (const recorder of ['first', 'second'].map((label) => new Recorder(gpu, scope, label))) {
      recorder.begin();
      vkCmdCopyBuffer(recorder.commands, from.handle, to.handle, [{ size: 16 }]);
      recorder.submit();
    }
  });
  await expect(run).rejects.toThrow(/SYNC-HAZARD-WRITE-AFTER-WRITE/);
});

test("a hazard between two shaders' accesses fails", async () => {
  const stop = traceCalls(({ name, args }, proceed) =>
    name === 'vkCmdPipelineBarrier2' && !args.pDependencyInfo.pImageMemoryBarriers?.length
      ? undefined
      : proceed(),
  );
  const { messages = [] } = await draw(randomSplats(10))
    .catch((failure) => failure)
    .finally(stop);
  audit.takeFindings();
  expect(messages).toContainEqual({
    id: expect.stringMatching(/SYNC-HAZARD/),
    text: expect.stringMatching(/vkCmdDispatch/),
  });
});

test('a leaked object fails, in the layer and in the audit', async () => {
  const run = withEmptyRenderer(({ gpu }) => vkCreateFence(gpu.device, {}));
  await expect(run).rejects.toThrow(/VUID-vkDestroyDevice-device/);
  expect(audit.takeFindings()).toEqual([expect.stringMatching(/^leaked Fence/)]);
});

test("of the messenger's other callers, only the loader and Mesa's drivers are passed over", () => {
  const others = ['Loader Message', '../src/imagination/vulkan/pvr_instance.c:73'];
  const layers = ['VUID-vkCmdDraw-None-02699', 'SYNC-HAZARD-READ-AFTER-WRITE', 'WARNING-x', ''];
  expect([...others, ...layers].filter((id) => isAboutOtherDrivers({ id }))).toEqual(others);
});

test('an instance without the layer is found', () => {
  audit.vkCreateInstance({ pCreateInfo: {} });
  expect(audit.takeFindings()).toEqual(['an instance was made without the validation layer']);
});

describe("the audit covers the layer's blind spots", () => {
  /** Records passes that are never submitted, with each call first shown to `tamper`. */
  const findingsWith = async (tamper) => {
    await withEmptyRenderer(({ target, frames }) => {
      const stop = traceCalls(tamper);
      const { commands } = frames.begin();
      for (let pass = 0; pass < 2; pass++) {
        target.begin(commands);
        target.end(commands);
      }
      stop();
    }).catch(() => 'a newer layer may see it too');
    return [...new Set(audit.takeFindings())];
  };
  const keepBarriers = (count) => (call, proceed) =>
    call.name !== 'vkCmdPipelineBarrier2' || count-- > 0 ? proceed() : undefined;

  test('a missing layout transition', async () => {
    audit.layers.clear();
    expect(await findingsWith(keepBarriers(0))).toEqual(['an attachment is in the wrong layout']);
  });

  test('a missing barrier between passes', async () => {
    expect(await findingsWith(keepBarriers(2))).toEqual([
      'an attachment is drawn in again with no barrier',
    ]);
  });

  test('a view mask past the layers', async () => {
    const widen = ({ args }, proceed) => {
      if (args.pRenderingInfo) args.pRenderingInfo = { ...args.pRenderingInfo, viewMask: 0b11 };
      return proceed();
    };
    expect(await findingsWith(widen)).toEqual(["a view mask is past its view's layers"]);
  });
});
