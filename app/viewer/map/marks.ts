// What the window draws over a map: the chosen thing's outline, and the places of what is missing.
// An exported picture has neither.
import { basename } from 'node:path';
import { asKind } from '../../core/camera.ts';
import { printable } from '../../core/text.ts';
import type { Point } from '../../scene/tiles/grid.ts';
import { layerItem, outlineOf, type Item } from '../../scene/tiles/items.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import { around, box, COLOURS, line, type Shape } from '../../ui/shapes.ts';
import { measureText } from '../paint.ts';
import type { Selection } from './selection.ts';

/** In points. A smaller outline gets a ring, or nobody would find it. */
const LEAST_OUTLINE = 10;

export interface Gap {
  readonly item: Item;
  readonly name: string;
}

export const gapsIn = (scene: TileMapScene): Gap[] => [
  ...scene.maps.flatMap(({ name, settings }, map) =>
    settings ? [] : { item: { is: 'map', map } as const, name },
  ),
  ...scene.layers.flatMap((layer) =>
    layer.type === 'image' && layer.missing
      ? { item: layerItem(scene, layer), name: layer.source }
      : [],
  ),
];

function onScreen({ scene, workspace, document, pan }: Selection, item: Item): Point[] {
  const { region, focus } = asKind('flat', document.viewAt(workspace.viewport).cameras[0]);
  return outlineOf(scene, item, focus).map(([x, y]) =>
    workspace.inPoints([(x - region.x) * pan.zoomNow, (y - region.y) * pan.zoomNow]),
  );
}

/** Twice through the first side, so that every corner is joined. */
const loop = (corners: readonly Point[]): Point[] => [...corners, ...corners.slice(0, 2)];

function markGap(corners: Point[], name: string): Shape[] {
  const [[left, top], , [right, bottom]] = corners;
  const colour = COLOURS.wrong;
  const cross = [0, 1].map((i) => line([corners[i], corners[i + 2]], `${colour}66`));
  const text = `${printable(basename(name))} is missing`;
  const width = measureText(text, 'small');
  const [x, y] = [Math.round((left + right - width) / 2), Math.round((top + bottom) / 2)];
  const plate = box({ x: x - 6, y: y - 11, width: width + 12, height: 22 }, COLOURS.panel, 5);
  const label: Shape[] = [plate, { kind: 'text', text, x, y, font: 'small', colour }];
  return [...cross, line(loop(corners), colour), ...(width + 16 < right - left ? label : [])];
}

function markChosen(corners: Point[]): Shape[] {
  if (corners.length === 0) return [];
  const [[x, y]] = corners;
  if (corners.some(([toX, toY]) => Math.hypot(toX - x, toY - y) > LEAST_OUTLINE))
    return [line(loop(corners), COLOURS.page, 4), line(loop(corners), COLOURS.highlight, 2)];
  const middle = [0, 1].map(
    (k) => corners.reduce((sum, each) => sum + each[k], 0) / corners.length,
  );
  return [COLOURS.page, COLOURS.highlight, COLOURS.highlight, COLOURS.page].map((colour, i) =>
    box(around([middle[0], middle[1]], LEAST_OUTLINE + i), undefined, LEAST_OUTLINE + i, colour),
  );
}

export function marks(selection: Selection, gaps: readonly Gap[]): Shape[] {
  const { item: chosen, document } = selection;
  return [
    ...gaps.flatMap(({ item, name }) =>
      item.is === 'map' || isShown(item.layer, document.view)
        ? markGap(onScreen(selection, item), name)
        : [],
    ),
    ...(chosen ? markChosen(onScreen(selection, chosen)) : []),
  ];
}
