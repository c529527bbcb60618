// Watches every Vulkan call for what the validation layer misses or lavapipe forgives: attachments
// with no barrier or in the wrong layout, view masks past a view's layers, and objects left alive.
import { traceCalls } from '../../app/native/calls.ts';

const bitLength = (mask) => 32 - Math.clz32(mask);

class Audit {
  findings = [];
  live = new Set();
  views = new Map();
  /** By image and layer: its layout, and whether a barrier has come since it was last drawn in. */
  layers = new Map();

  takeFindings() {
    const found = [...this.findings, ...[...this.live].map((each) => `leaked ${each}`)];
    this.findings = [];
    this.live.clear();
    return found;
  }

  see = ({ name, args }, proceed) => {
    this[name]?.(args);
    const output = proceed();
    const made =
      /^(?:vkCreate|glfwCreateWindow(?=Surface)|vkAllocate(?=Memory))(?:Graphics|Compute)?(\w+?)(?:s|KHR)?$/.exec(
        name,
      );
    for (const handle of made ? [output].flat() : []) this.live.add(`${made[1]} ${handle}`);
    const freed = /^vk(?:Destroy|Free)(\w+?)(?:s|KHR)?$/.exec(name);
    if (freed) this.live.delete(`${freed[1]} ${Object.values(args).at(-1)}`);
    if (name === 'vkCreateImageView') this.views.set(output, args.pCreateInfo);
    return output;
  };

  vkCreateInstance({ pCreateInfo }) {
    const hasLayer = pCreateInfo.ppEnabledLayerNames?.includes('VK_LAYER_KHRONOS_validation');
    if (!hasLayer) this.findings.push('an instance was made without the validation layer');
  }

  keysOf({ image, subresourceRange: { baseArrayLayer = 0, layerCount } }) {
    return Array.from({ length: layerCount }, (_, i) => `${image}/${baseArrayLayer + i}`);
  }

  vkCmdPipelineBarrier2({ pDependencyInfo }) {
    for (const barrier of pDependencyInfo.pImageMemoryBarriers ?? []) {
      for (const key of this.keysOf(barrier))
        this.layers.set(key, { layout: barrier.newLayout, guarded: true });
    }
  }

  vkCmdBeginRendering({ pRenderingInfo: { pColorAttachments, pDepthAttachment, viewMask } }) {
    for (const { imageView, imageLayout } of [
      ...pColorAttachments,
      pDepthAttachment ?? [],
    ].flat()) {
      const keys = this.keysOf(this.views.get(imageView));
      if (bitLength(viewMask) > keys.length)
        this.findings.push("a view mask is past its view's layers");
      for (const state of keys.map((key) => this.layers.get(key) ?? {})) {
        if (state.layout !== imageLayout)
          this.findings.push('an attachment is in the wrong layout');
        else if (!state.guarded)
          this.findings.push('an attachment is drawn in again with no barrier');
        state.guarded = false;
      }
    }
  }
}

export const audit = new Audit();
traceCalls(audit.see);
