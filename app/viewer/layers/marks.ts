// Draws what was found in a pair onto its pictures, in the window and in marked.png.
import type { Bitmap } from '../../core/colour.ts';
import { clamp, type Rectangle, type Size } from '../../core/geometry.ts';
import { capitalised } from '../../core/text.ts';
import { betweenEyes, type Pair } from '../../headless/layer-images.ts';
import type { Match } from '../../headless/stereo/corners.ts';
import { offsetOf, rectifiersFor } from '../../headless/stereo/geometry.ts';
import type { Measured } from '../../headless/stereo/measure.ts';
import type { Fault } from '../../headless/stereo/faults.ts';
import { EYE_NAMES, type OneEyeRegion } from '../../headless/stereo/figures.ts';
import { createContext } from '../../render/overlay/canvas.ts';
import { overlapOf } from '../../scene/eye-planes.ts';
import { mapPoint, type Homography } from '../../scene/homography.ts';
import { around, box, COLOURS, line, type Point, type Shape } from '../../ui/shapes.ts';
import { measureText, paintShapes } from '../paint.ts';
import type { Pane } from './source.ts';

const CHIP_HEIGHT = 22;
const SHADOW = '#000000b0';

/** A label on a plate, moved if need be to lie within `area`. */
export function chip(
  text: string,
  [left, top]: Point,
  area: Rectangle,
  colour: string = COLOURS.text,
): Shape[] {
  const width = measureText(text, 'small') + 16;
  const x = Math.max(area.x, Math.min(left, area.x + area.width - width));
  const y = clamp(top, area.y, area.y + area.height - CHIP_HEIGHT);
  return [
    box({ x, y, width, height: CHIP_HEIGHT }, `${COLOURS.panel}d0`, 6),
    { kind: 'text', text, x: x + 8, y: y + CHIP_HEIGHT / 2, font: 'small', colour },
  ];
}

/** With a dark edge, so that it shows on any picture. */
const stroke = (points: readonly Point[], colour: string, width = 2): Shape[] => [
  line(points, SHADOW, width + 2),
  line(points, colour, width),
];

export const ring = (at: Point, colour: string): Shape[] => [
  box(around(at, 7), undefined, 7, SHADOW),
  box(around(at, 6), undefined, 6, colour),
  box(around(at, 5), undefined, 5, colour),
];

/** Outlines the part of a layer that the other eye sees too. */
export function overlapMark({ place }: Pane, toOther: Homography, size: Size): Shape[] {
  const corners = overlapOf(toOther, size).map(([x, y]) => place(x, y));
  return corners.length > 2 ? [line([...corners, corners[0]], `${COLOURS.accent}c0`, 1.5)] : [];
}

function regionMark(pair: Pair, { layer, place, area }: Pane, region: OneEyeRegion): Shape[] {
  const { x, y, width, height, eye } = region;
  const owner = EYE_NAMES.indexOf(eye);
  const toHere = betweenEyes(pair, [owner, layer], pair.measured?.disparity.median);
  const corners = [0, 1, 3, 2, 0].map((i) =>
    place(...mapPoint(toHere, x + (i & 1) * width, y + (i >> 1) * height)),
  );
  const [colour, name] =
    owner === layer ? [COLOURS.wrong, `Only in the ${eye} eye`] : [COLOURS.caution, 'Missing here'];
  const [left, top] = corners[0];
  const isInSight =
    corners[2][0] > area.x &&
    left < area.x + area.width &&
    corners[2][1] > area.y &&
    top < area.y + area.height;
  const at: Point = owner === layer ? [left, top - CHIP_HEIGHT - 4] : [left, corners[2][1] + 4];
  return isInSight ? [...stroke(corners, colour), ...chip(name, at, area, colour)] : [];
}

const OF_ROWS: readonly Fault['kind'][] = ['vertical', 'roll', 'scale', 'keystone', 'tilt'];
const LONGEST_TICK = 24;
const TICKS_A_SIDE = 12;

/** From features of the right eye, a tick to the row that each should be on, drawn longer than life. */
function rowMarks(
  { matches, frame, fit }: Measured,
  { place }: Pane,
  isCantSound: boolean,
): Shape[] {
  const { width, height } = frame.size;
  const cant = isCantSound ? fit.misfit.cant : 0;
  const sound = rectifiersFor(frame, {
    ...fit.misfit,
    vertical: 0,
    roll: 0,
    scale: 0,
    tilt: 0,
    cant,
  });
  const partOf = ({ x2, y2 }: Match): string =>
    [x2 / width, y2 / height].map((share) => Math.floor(share * TICKS_A_SIDE)).join();
  const surest = new Map(
    matches.toSorted((a, b) => b.error - a.error).map((match) => [partOf(match), match]),
  );
  const ticks = [...surest.values()].map((match) => ({
    at: place(match.x2, match.y2),
    by: offsetOf(sound, match)[1],
  }));
  const most = Math.max(...ticks.map(({ by }) => Math.abs(by)), 1e-6);
  return ticks.flatMap(({ at, by }) => [
    ...stroke([at, [at[0], at[1] - (LONGEST_TICK * by) / most]], COLOURS.highlight, 1.5),
    box(around(at, 2.5), COLOURS.highlight, 2.5),
  ]);
}

function depthMarks({ matches, fit, disparity }: Measured, { layer, place, area }: Pane): Shape[] {
  if (disparity.max - disparity.min < 1) return [];
  return (['min', 'max'] as const).flatMap((end) => {
    const awayFrom = (match: Match): number =>
      Math.abs(offsetOf(fit.rectifiers, match)[0] + disparity[end]);
    const match = matches.reduce((best, each) => (awayFrom(each) < awayFrom(best) ? each : best));
    const [x, y] = layer ? place(match.x2, match.y2) : place(match.x1, match.y1);
    const text = `${end === 'min' ? 'Far' : 'Near'}, ${(-offsetOf(fit.rectifiers, match)[0]).toFixed(1)} px`;
    const isNamed =
      layer === 0 &&
      x > area.x &&
      x < area.x + area.width &&
      y > area.y &&
      y < area.y + area.height;
    const top = y + 10 + CHIP_HEIGHT > area.y + area.height ? y - 10 - CHIP_HEIGHT : y + 10;
    return [
      ...ring([x, y], COLOURS.accent),
      ...(isNamed ? chip(text, [x - 8, top], area, COLOURS.accent) : []),
    ];
  });
}

export function findingMarks(pair: Pair, pane: Pane): Shape[] {
  const { report, measured, eyes } = pair;
  const { layer, area } = pane;
  const { faults = [], oneEyeOnly = [] } = report ?? {};
  const wholly = layer === 1 ? faults.filter(({ kind }) => kind !== 'one-eye') : [];
  const hasTicks = measured && wholly.some(({ kind }) => OF_ROWS.includes(kind));
  return [
    ...(hasTicks
      ? rowMarks(measured, pane, !eyes && !faults.some(({ kind }) => kind === 'keystone'))
      : []),
    ...(measured ? depthMarks(measured, pane) : []),
    ...oneEyeOnly.flatMap((region) => regionMark(pair, pane, region)),
    ...wholly.flatMap(({ message }, i) =>
      chip(
        capitalised(message),
        [area.x + 8, area.y + 8 + (i + 1) * (CHIP_HEIGHT + 4)],
        area,
        COLOURS.wrong,
      ),
    ),
  ];
}

/** Marks are sized for a picture of about this many points a side. */
const MARKED_POINTS = 640;

/** Both eyes side by side, at their own size. */
export function markedPicture(pair: Pair): Bitmap {
  const { width, height } = pair.pictures[0];
  const scale = Math.max(1, Math.min(width, height) / MARKED_POINTS);
  const context = createContext({ width: 2 * width, height });
  pair.pictures.forEach(({ pixels }, layer) => {
    const image = context.createImageData(width, height);
    image.data.set(pixels);
    context.putImageData(image, layer * width, 0);
  });
  context.scale(scale, scale);
  for (const layer of [0, 1]) {
    const area = { x: (layer * width) / scale, y: 0, width: width / scale, height: height / scale };
    const pane = {
      layer,
      area,
      place: (x: number, y: number): Point => [area.x + x / scale, y / scale],
    };
    const shapes = [
      ...(pair.eyes
        ? overlapMark(pane, betweenEyes(pair, [layer, 1 - layer]), { width, height })
        : []),
      ...findingMarks(pair, pane),
      ...chip(capitalised(EYE_NAMES[layer]), [area.x + 8, 8], area),
    ];
    paintShapes(context, [{ kind: 'clip', shapes, ...area }]);
  }
  const { data } = context.getImageData(0, 0, 2 * width, height);
  return {
    width: 2 * width,
    height,
    pixels: new Uint8Array(data.buffer, data.byteOffset, data.length),
  };
}
