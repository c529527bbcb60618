// A renderer's layered target, with what it takes to check it: the same layers drawn a pass each,
// and their depths. The window's Layers tab and `vitrail layers` both use it.
import type { Camera } from '../core/camera.ts';
import type { Job } from '../core/job.ts';
import { Slot } from '../core/slot.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Drawable } from '../gpu/drawable.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { createTarget, splitLayers, type Target } from '../gpu/target.ts';
import type { Sources } from '../render/layers/comparer.ts';
import { isAligned, type Comparison, type PassMode } from '../render/layers/comparison.ts';
import { readDepths } from '../render/layers/read-depths.ts';
import { firstToSecond } from '../scene/eye-planes.ts';
import { comfortScale, disparityAt, lensesOf, type Disparity } from '../scene/eyes.ts';

/** One moment, seen by the head and by each eye. */
export interface Sight {
  /** With a camera for each eye. */
  readonly view: View;
  readonly head: Camera;
  /** How far away the eyes rest. */
  readonly distance: number;
}

interface Twin {
  readonly of: Target;
  readonly target: Target;
  readonly parts: readonly Target[];
}

export const needsMultipass = ({ passMode, acrossModes }: Comparison): boolean =>
  acrossModes || passMode === 'multipass';

export class LayerBench {
  private readonly multipass: Slot<Twin>;
  private readonly depths: Slot<Twin>;
  private mono?: { for: Drawable; drawable: Drawable; scope: Scope };

  constructor(
    private readonly renderer: Renderer,
    private readonly scope: Scope,
  ) {
    this.multipass = new Slot(scope, 'multipass layers');
    this.depths = new Slot(scope, 'layer depths');
  }

  /** The one-layer targets that multipass draws through, once it has. */
  get layerViews(): readonly Target[] {
    return this.multipass.value?.parts ?? [];
  }

  close(): void {
    this.scope.close();
  }

  get canDrawMultipass(): boolean {
    return this.mono?.for === this.renderer.drawable;
  }

  /** A pipeline is made for one view mask, so a pass a layer needs the scene loaded once more. */
  async prepareMultipass(job: Job): Promise<void> {
    if (this.canDrawMultipass) return;
    const { loader, drawable } = this.renderer;
    this.mono?.scope.close();
    this.mono = undefined;
    this.mono = await this.scope.build('multipass scene', async (scope) => ({
      for: drawable,
      scope,
      drawable: await this.renderer.loadBeside(loader, scope, job, 1),
    }));
  }

  targetFor(mode: PassMode): Target {
    return mode === 'multiview' ? this.renderer.target : this.twin(this.multipass).target;
  }

  /** Returns the last frame submitted. */
  render(mode: PassMode, view: View): Frame {
    const { renderer, mono } = this;
    if (mode === 'multiview') return renderer.render(view);
    if (!mono) throw new Error('prepareMultipass must come first');
    const { target, parts } = this.twin(this.multipass);
    const frames = view.cameras.map((camera, layer) =>
      renderer.render({ ...view, cameras: [camera] }, parts[layer], mono.drawable),
    );
    target.adopt(parts[0]);
    return frames[frames.length - 1];
  }

  /** Draws all that a comparison will read. */
  renderFor(comparison: Comparison, { view }: Sight): void {
    if (comparison.acrossModes || comparison.passMode === 'multiview')
      this.render('multiview', view);
    if (needsMultipass(comparison)) this.render('multipass', view);
    if (comparison.compare === 'disparity') this.renderDepths(view);
  }

  renderDepths(view: View): void {
    this.renderer.render({ ...view, mode: 'depth' }, this.twin(this.depths).target);
  }

  /** After `renderFor`. `drawn` stands in for the layers, if something else drew them. */
  sourcesFor(comparison: Comparison, { view, distance }: Sight, drawn?: Target): Sources {
    const { acrossModes, passMode, compare, pair, align } = comparison;
    const first = drawn ?? this.targetFor(acrossModes ? 'multiview' : passMode);
    let second = acrossModes ? this.targetFor('multipass') : first;
    if (compare === 'disparity') second = this.twin(this.depths).target;
    const cameras = pair.map((layer) => view.cameras[layer]);
    const eyes = isAligned(comparison) ? lensesOf(cameras) : undefined;
    return {
      targets: [first, second],
      ...comfortScale(cameras, first.size, distance),
      toSecond: eyes && firstToSecond(eyes, first.size, align === 'infinity' ? Infinity : distance),
    };
  }

  /** After `renderDepths`: each layer's depths along its axis, from the top left. */
  readDepths(): Promise<Float32Array[]> {
    const { target } = this.twin(this.depths);
    return this.scope.during('depths', (scope) => readDepths(this.renderer.gpu, scope, target));
  }

  /** After `renderDepths`: for what the first of `pair` shows at a pixel, if it shows anything. */
  async disparityAt(
    { view, head }: Sight,
    pair: readonly number[],
    x: number,
    y: number,
  ): Promise<Disparity | undefined> {
    const { target } = this.twin(this.depths);
    const inverseDepth = await this.renderer.inverseDepthAt(target, x, y, pair[0]);
    if (inverseDepth === undefined) return undefined;
    return disparityAt(
      head,
      pair.map((layer) => view.cameras[layer]),
      target.size,
      [x + 0.5, y + 0.5],
      inverseDepth,
    );
  }

  /** A target like the renderer's, which follows its size and layers. */
  private twin(kept: Slot<Twin>): Twin {
    const { gpu, target: of } = this.renderer;
    if (kept.value?.of === of) return kept.value;
    return kept.replace((scope) => {
      const target = createTarget(gpu, scope, of.size, of.layers, of.format.colour);
      return { of, target, parts: splitLayers(gpu, scope, target) };
    });
  }
}
