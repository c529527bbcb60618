// Visits whatever is drawn in a part of the picture, nearest first, by a counting sort.
import type { Rectangle } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { Projector, type Sight } from './projector.ts';
import { eachRun, inSlices, type Shown } from './runs.ts';

const ACTIVITY = 'Finding what is in sight';
const BATCH = 256;
const KEYS = 2 ** 16;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/**
 * From 1 up, in steps of at most 0.2%: a float's bits rise with its logarithm. Depth counts from the
 * near plane, since an orthographic view's eye is very far behind that.
 */
function keyOf(depthOverNear: number): number {
  float[0] = 1 + 1e5 * (depthOverNear - 1);
  return Math.min(KEYS - 1, 1 + ((bits[0] - 0x3f800000) >> 14));
}

/** `visit` gets a projector that is on the centre, and returns false once it has seen enough. */
export async function frontToBack(
  all: readonly Shown[],
  sight: Sight,
  area: Rectangle,
  job: Job,
  visit: (projector: Projector, index: number) => boolean,
): Promise<void> {
  const [middleX, middleY] = [area.x + area.width / 2, area.y + area.height / 2];
  const [halfWidth, halfHeight] = [area.width / 2, area.height / 2];
  const { near } = sight.camera;
  const starts = new Uint32Array(KEYS + 1);
  let total = 0;
  const parts = all.map((shown) => {
    const projector = new Projector(shown, sight);
    const region = { sides: projector.sidesOf(area), reach: 2 * shown.discRadius };
    const { count } = shown.cloud;
    total += count;
    return { projector, region, keys: new Uint16Array(count), offset: total - count, end: total };
  });

  for (const { projector, region, keys } of parts)
    await eachRun(projector.shown, region, job, ACTIVITY, (first, end) => {
      for (let index = first; index < end; index++) {
        if (!projector.centre(index)) continue;
        const outside = Math.max(
          Math.abs(projector.x - middleX) - halfWidth,
          Math.abs(projector.y - middleY) - halfHeight,
        );
        if (outside > 0 && outside > projector.reachOf(index)) continue;
        starts[(keys[index] = keyOf(projector.z / near)) + 1]++;
      }
    });
  for (let key = 1; key <= KEYS; key++) starts[key] += starts[key - 1];

  const order = new Uint32Array(starts[KEYS]);
  for (const { projector, region, keys, offset } of parts)
    await eachRun(projector.shown, region, job, ACTIVITY, (first, end) => {
      for (let index = first; index < end; index++)
        if (keys[index]) order[starts[keys[index]]++] = offset + index;
    });

  await inSlices(Math.ceil(order.length / BATCH), job, ACTIVITY, (batch) => {
    const end = Math.min(order.length, BATCH * (batch + 1));
    for (let at = BATCH * batch; at < end; at++) {
      let part = 0;
      while (order[at] >= parts[part].end) part++;
      const { projector, offset } = parts[part];
      projector.centre(order[at] - offset);
      if (!visit(projector, order[at] - offset)) return false;
    }
    return true;
  });
}
