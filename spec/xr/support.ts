// Runs a headset in this process, and sees what it hands to the runtime.
import { mat3, vec3 } from 'gl-matrix';
import { Scope } from '../../app/core/scope.ts';
import { imageBarrier, Uses } from '../../app/gpu/barriers.ts';
import { Recorder } from '../../app/gpu/commands.ts';
import { Gpu } from '../../app/gpu/gpu.ts';
import { wholeImage } from '../../app/gpu/image.ts';
import { copyOut, createReadBuffer } from '../../app/gpu/read-back.ts';
import { XR, xrEnumName } from '../../app/native/openxr.ts';
import {
  traceCalls,
  VK,
  vkCmdPipelineBarrier2,
  vkGetDeviceQueue,
} from '../../app/native/vulkan.ts';
import { runHeadset } from '../../app/xr/run.ts';
import { until } from '../support/window.js';

/** Four bytes for each pixel of each layer of an image that is about to go back to the runtime. */
function readLayers(binding, handle, { width, height, usageFlags }) {
  const { device, queueFamilyIndex: queueFamily } = binding;
  const scope = new Scope('reading');
  const queue = vkGetDeviceQueue(device, queueFamily, 0);
  const gpu = new Gpu(scope, { ...binding, queue, queueFamily });
  const isDepth = usageFlags & XR.SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  const aspectMask = isDepth ? VK.IMAGE_ASPECT_DEPTH_BIT : VK.IMAGE_ASPECT_COLOR_BIT;
  const image = { handle, range: { ...wholeImage(1, 2), aspectMask } };
  const lent = {
    stages: VK.PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    access: VK.ACCESS_2_MEMORY_WRITE_BIT,
    layout: (isDepth ? Uses.depthAttachment : Uses.colourAttachment).layout,
  };
  const recorder = new Recorder(gpu, scope, 'reading');
  recorder.begin();
  vkCmdPipelineBarrier2(recorder.commands, imageBarrier(image, lent, Uses.copySource));
  const buffers = [0, 1].map((layer) => {
    const buffer = createReadBuffer(gpu, scope, 4 * width * height);
    copyOut(recorder.commands, image, buffer, { x: 0, y: 0, layer, width, height });
    return buffer;
  });
  vkCmdPipelineBarrier2(recorder.commands, imageBarrier(image, Uses.copySource, lent));
  recorder.submit();
  recorder.wait();
  const layers = buffers.map(({ contents }) => contents.slice(0, 4 * width * height));
  scope.close();
  return layers;
}

export class Spy {
  states = [];
  /** What xrEndFrame was given, with what was predicted and located for it. */
  frames = [];
  swapchains = new Map();
  /** Functions by the name of a call, which stand between it and the runtime. */
  tamper = {};

  see = ({ name, args }, proceed) => {
    if (name === 'xrCreateSwapchain')
      args.createInfo.usageFlags |= XR.SWAPCHAIN_USAGE_TRANSFER_SRC_BIT;
    const chain = this.swapchains.get(args.swapchain);
    if (name === 'xrReleaseSwapchainImage')
      chain.layers = this.reads && readLayers(this.binding, chain.images[chain.index].image, chain);
    const output = this.tamper[name] ? this.tamper[name](proceed, args) : proceed();
    const state = output?.value?.XrEventDataSessionStateChanged?.state;
    if (state)
      this.states.push(xrEnumName('XrSessionState', state).replace('XR_SESSION_STATE_', ''));
    const notes = {
      xrCreateSession: () => (this.binding = args.createInfo.next.XrGraphicsBindingVulkanKHR),
      xrCreateSwapchain: () => this.swapchains.set(output, { ...args.createInfo }),
      xrEnumerateSwapchainImages: () => (chain.images = output),
      xrAcquireSwapchainImage: () => (chain.index = output),
      xrWaitFrame: () => (this.frame = { predicted: output }),
      xrLocateViews: () => Object.assign(this.frame, { asked: args.viewLocateInfo, ...output }),
      xrEndFrame: () => this.frames.push({ ...this.frame, ...args.frameEndInfo }),
    };
    notes[name]?.();
    return output;
  };

  /** The newest frame, once it is one that passes. */
  frameWhere(passes = () => true) {
    const seen = this.frames.length;
    return until(
      () => this.frames.length > seen && passes(this.frames.at(-1)) && this.frames.at(-1),
    );
  }

  /** The next picture whose views pass, with the bytes of the images that it names. */
  async picture(passes = () => true) {
    await this.frameWhere(({ layers, views }) => layers.length > 0 && passes(views));
    this.reads = true;
    const frame = await this.frameWhere(({ layers }) => layers.length > 0);
    this.reads = false;
    const bytesOf = ({ swapchain, imageArrayIndex }) =>
      this.swapchains.get(swapchain).layers[imageArrayIndex];
    const eyes = frame.layers[0].views.map((view) => {
      const depthInfo = view.next.XrCompositionLayerDepthInfoKHR;
      const pixels = new Uint8Array(bytesOf(view.subImage));
      return {
        ...view,
        colour: { ...view.subImage.imageRect.extent, pixels },
        depthInfo,
        depths: depthInfo && new Float32Array(bytesOf(depthInfo.subImage)),
      };
    });
    return { ...frame, eyes };
  }
}

/** Under both validation layers. The session is ended once `use` is done. */
export async function inHeadset(files, options, use, spy = new Spy()) {
  const stopSpying = traceCalls(spy.see);
  const end = new AbortController();
  let onStart;
  const started = new Promise(
    (resolve) => (onStart = (headset, opened) => resolve({ headset, opened })),
  );
  const run = runHeadset(files, { validate: true, ...options, signal: end.signal, onStart });
  const used = started.then(async (given) => {
    expect(given.headset.runtime.isValidated).toBe(true);
    await use({ ...given, spy });
  });
  try {
    await Promise.race([run, used]);
  } finally {
    end.abort();
    await Promise.allSettled([run]);
    stopSpying();
  }
  return run;
}

export const inScene = ({ turn, scale, shift }, point) =>
  vec3.scaleAndAdd([], shift, vec3.transformMat3([], point, turn), scale);

/** By OpenXR's own definitions: an eye looks along -Z, and its angles are positive right and up. */
export function cameraFor({ pose: { position: p, orientation: q }, fov }, toScene) {
  const axes = mat3.multiply([], toScene.turn, mat3.fromQuat([], [q.x, q.y, q.z, q.w]));
  const [left, right, up, down] = ['Left', 'Right', 'Up', 'Down'].map((side) =>
    Math.tan(fov[`angle${side}`]),
  );
  return {
    kind: 'perspective',
    eye: inScene(toScene, [p.x, p.y, p.z]),
    right: axes.slice(0, 3),
    down: vec3.negate([], axes.slice(3, 6)),
    forward: vec3.negate([], axes.slice(6)),
    slopes: { left, right, top: -up, bottom: -down },
    near: 0.1 * toScene.scale,
  };
}
