import { POINT_COLOURS } from '../../core/view.ts';
import { Constants } from '../../gpu/generated/points/scatter.comp.ts';
import type { PartView } from '../../scene/part-view.ts';
import { shownUp } from '../../scene/placed.ts';
import { colouringOf, HEIGHT_RAMP, type PointScene, type PointStyle } from '../../scene/points.ts';

const BY_DEPTH = POINT_COLOURS.length;

/** Of a batch's list. It is empty for a page that the batch does not use. */
export interface Stretch {
  first: number;
  end: number;
}

/** The push constants of all passes, rewritten in the same memory. */
export class PointConstants {
  private readonly block: Constants;

  constructor(
    private readonly scene: PointScene,
    private readonly style: PointStyle,
  ) {
    const [low, high] = style.heights;
    const heightPlane = [...shownUp(scene), -low].map((value) => value / (high - low));
    this.block = new Constants().assign({ heightPlane, ramp: HEIGHT_RAMP.flat() });
  }

  setView({ object, pointSize, pointColour, mode, draftScale = 1 }: PartView): void {
    const { block, scene, style } = this;
    block.draftScale = draftScale;
    block.radius = style.radius * pointSize * object.transform.scale;
    block.colouring =
      mode === 'depth' ? BY_DEPTH : POINT_COLOURS.indexOf(colouringOf(scene, pointColour));
  }

  setList(listStart: number): void {
    this.block.listStart = listStart;
  }

  forPage(page: number, { first, end }: Stretch, layer = 0, findsOwners = false): Constants {
    const { block } = this;
    block.page = page;
    block.firstCluster = first;
    block.clusterCount = end - first;
    block.findsOwners = findsOwners;
    block.layer = layer;
    return block;
  }
}
