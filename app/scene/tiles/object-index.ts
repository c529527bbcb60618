// Finds the objects in a rectangle at a cost that follows their number, and not the layer's.
import type { Rectangle } from '../../core/geometry.ts';
import { ObjectPlacer, overflowOf, type PlacedLayer } from './object-placer.ts';
import { formOf, NUMBER, type Form, type ObjectIndex } from './objects.ts';
import { firstNotBelow, itself } from './sorted.ts';
import type { ObjectLayer, TileMapScene } from './tile-map.ts';

const OBJECTS_A_BUCKET = 128;
const SAMPLES = 4096;
/** An object wider than this many grains would swell its bucket, so such ones share the last. */
const LARGE_GRAINS = 8;

const ascending = (values: number[]): number[] => values.sort((a, b) => a - b);
const at = (sorted: number[], share: number): number =>
  sorted[Math.floor(share * sorted.length)] ?? 0;

/** Cuts the plane where a sample says that the objects are, so that strays do not stretch it. */
function survey(placer: ObjectPlacer, layer: PlacedLayer, rows: Uint32Array) {
  const count = Math.min(rows.length, SAMPLES);
  const boxes = Array.from({ length: count }, (_, i) => {
    // The golden ratio, since even steps would fall in line with objects that stand in rows.
    const pick =
      count === rows.length ? i : Math.floor(((i * 0.618033988749895) % 1) * rows.length);
    placer.place(layer, rows[pick]);
    return { ...placer.box };
  });
  const [xs, ys] = [ascending(boxes.map(({ x }) => x)), ascending(boxes.map(({ y }) => y))];
  const sizes = ascending(boxes.map(({ width, height }) => Math.max(width, height)));
  const side = Math.ceil(Math.sqrt(rows.length / OBJECTS_A_BUCKET)) || 1;
  const cuts = (sorted: number[]) =>
    Array.from({ length: side - 1 }, (_, i) => at(sorted, (i + 1) / side));
  const spread = (sorted: number[]) => 2 * (at(sorted, 0.75) - at(sorted, 0.25));
  const spacing = Math.sqrt((spread(xs) * spread(ys)) / (rows.length || 1));
  const grain = Math.max(spacing, at(sizes, 0.9) / 4, 1);
  return { side, columns: cuts(xs), lines: cuts(ys), grain };
}

export const isLarge = ({ width, height }: Rectangle, form: Form, grain: number): boolean =>
  Math.max(width, height) + overflowOf(form) > LARGE_GRAINS * grain;

function drawingOrder({ objects }: PlacedLayer, isTopDown: boolean): Uint32Array {
  const { numbers, count } = objects;
  const all = new Uint32Array(count).map((_, row) => row);
  const hasHidden = objects.forms.some(({ isVisible }) => !isVisible);
  const rows = hasHidden ? all.filter((row) => formOf(objects, row).isVisible) : all;
  if (!isTopDown) return rows;
  const ys = new Float64Array(count).map((_, row) => numbers[row * NUMBER.end + NUMBER.y]);
  return rows.sort((a, b) => ys[a] - ys[b]);
}

export function indexObjects(
  scene: Pick<TileMapScene, 'tiles' | 'arts'>,
  layer: PlacedLayer,
  isTopDown: boolean,
): ObjectIndex {
  const placer = new ObjectPlacer(scene);
  const { box } = placer;
  const rows = drawingOrder(layer, isTopDown);
  const { side, columns, lines, grain } = survey(placer, layer, rows);
  const last = side * side;
  const boxes = new Float64Array(4 * (last + 1)).map((_, i) => (i & 2 ? -Infinity : Infinity));
  const starts = new Uint32Array(last + 2);
  let tileCount = 0;
  // By row, which reads the table from start to end.
  const buckets = new Uint32Array(layer.objects.count).map((_, row) => {
    const form = placer.place(layer, row);
    if (!form.isVisible) return 0;
    if (form.kind === 'tile') tileCount++;
    const bucket = isLarge(box, form, grain)
      ? last
      : side * firstNotBelow(lines, box.y, itself) + firstNotBelow(columns, box.x, itself);
    const [i, overflow] = [4 * bucket, overflowOf(form)];
    boxes[i] = Math.min(boxes[i], box.x - overflow);
    boxes[i + 1] = Math.min(boxes[i + 1], box.y - overflow);
    boxes[i + 2] = Math.max(boxes[i + 2], box.x + box.width + overflow);
    boxes[i + 3] = Math.max(boxes[i + 3], box.y + box.height + overflow);
    starts[bucket + 1]++;
    return bucket;
  });
  for (let bucket = 0; bucket <= last; bucket++) starts[bucket + 1] += starts[bucket];
  const [ranks, next] = [new Uint32Array(rows.length), starts.slice()];
  rows.forEach((row, rank) => (ranks[next[buckets[row]]++] = rank));
  return { tileCount, shapeCount: rows.length - tileCount, grain, rows, ranks, starts, boxes };
}

export interface Wanted {
  readonly kinds: 'tiles' | 'shapes' | 'all';
  /** Set when an overview shows the others. */
  readonly onlyLarge: boolean;
}

/** While `visit` runs, the finder's own fields place the object. */
export class ObjectFinder extends ObjectPlacer {
  private found = new Uint32Array(64);

  /** Visits, in the order to draw them, those whose boxes may show in `region`. */
  find(
    layer: ObjectLayer,
    region: Rectangle,
    { kinds, onlyLarge }: Wanted,
    visit: (row: number, form: Form) => void,
  ): void {
    const { box } = this;
    const { rows, tileCount, shapeCount } = layer.index;
    if (kinds !== 'all' && (kinds === 'tiles' ? tileCount : shapeCount) === 0) return;
    const count = this.gather(layer.index, region, onlyLarge);
    for (let i = 0; i < count; i++) {
      const row = rows[this.found[i]];
      const isTile = formOf(layer.objects, row).kind === 'tile';
      if (kinds !== 'all' && isTile !== (kinds === 'tiles')) continue;
      const form = this.place(layer, row);
      const overflow = overflowOf(form);
      const shows =
        box.x - overflow < region.x + region.width &&
        box.y - overflow < region.y + region.height &&
        box.x + box.width + overflow > region.x &&
        box.y + box.height + overflow > region.y;
      if (shows) visit(row, form);
    }
  }

  /** Leaves in `found` the ranks of the buckets that meet `region`, in order. */
  private gather({ starts, ranks, boxes }: ObjectIndex, region: Rectangle, onlyLarge: boolean) {
    const { x, y, width, height } = region;
    let count = 0;
    let isSorted = true;
    for (let bucket = onlyLarge ? starts.length - 2 : 0; bucket < starts.length - 1; bucket++) {
      const i = 4 * bucket;
      if (boxes[i] > x + width || boxes[i + 1] > y + height || boxes[i + 2] < x || boxes[i + 3] < y)
        continue;
      const needed = count + starts[bucket + 1] - starts[bucket];
      if (needed > this.found.length) {
        const larger = new Uint32Array(2 * needed);
        larger.set(this.found);
        this.found = larger;
      }
      isSorted = count === 0;
      for (let k = starts[bucket]; count < needed; k++) this.found[count++] = ranks[k];
    }
    if (!isSorted) this.found.subarray(0, count).sort();
    return count;
  }
}
