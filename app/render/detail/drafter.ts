// Chooses each draft's clusters, as many as the device had time for in the last ones.
import type { Rectangle } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import type { Target } from '../../gpu/target.ts';
import { Chooser, type Chosen } from '../../scene/detail/choose.ts';
import { ClusterList } from '../../scene/detail/list.ts';
import { Budget } from './budget.ts';

export class Drafter<Of> {
  readonly area: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  private readonly list = new ClusterList<Of>();
  /** A headset takes a draft of depths and one of colours in turn, in different times. */
  private readonly ways;
  private readonly finest: Chooser<Of>;

  constructor(
    gpu: Gpu,
    objects: readonly Chosen<Of>[],
    blends: boolean,
    ample: number,
    private readonly most: number,
  ) {
    this.finest = new Chooser(objects, this.list, blends);
    this.ways = [0, 1].map(() => ({
      budget: new Budget(gpu, ample, most),
      chooser: new Chooser(objects, this.list, blends),
    }));
  }

  choose(view: View, target: Target): ClusterList<Of> {
    const way = this.wayFor(view);
    const chooser = way?.chooser ?? this.finest;
    chooser.choose(way?.budget.clusters ?? this.most);
    target.isDraft = true;
    target.isCoarse ||= chooser.isCoarse;
    this.area.width = target.size.width;
    this.area.height = target.size.height;
    return this.list;
  }

  /** Once the draft has been recorded. */
  spend(frame: Frame, view: View): void {
    this.wayFor(view)?.budget.spend(frame, view, this.list.length);
  }

  /** One with no limit on its time is as fine as one slice can be. */
  private wayFor({ draftMs, mode }: View) {
    return draftMs === Infinity ? undefined : this.ways[+(mode === 'depth')];
  }
}
