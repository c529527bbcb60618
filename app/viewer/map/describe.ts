// The things in a map, in words.
import { sizeText } from '../../core/geometry.ts';
import { capitalised, grouped } from '../../core/text.ts';
import { flipsOf } from '../../scene/tiles/cell-blocks.ts';
import type { Item, ObjectItem } from '../../scene/tiles/items.ts';
import {
  cellOf,
  formOf,
  idOf,
  labelOf,
  NUMBER,
  type Properties,
} from '../../scene/tiles/objects.ts';
import { tileOf, type MapLayer, type Tile, type TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { Fact } from '../../ui/widgets.ts';

export interface Description {
  readonly title: string;
  /** What tells it from the others in a list. */
  readonly detail: string;
  /** Those with an empty value do not apply. */
  readonly facts: readonly Fact[];
  readonly properties: Properties;
  /** Of its tile, where it does not set them itself. */
  readonly inherited?: Properties;
}

const LAYER_TYPES = { tiles: 'tile layer', objects: 'object layer', image: 'image layer' };

export const nameOrNone = (name: string): string => name || '(no name)';
const short = (...values: number[]): string =>
  values.map((each) => Number(each.toFixed(3))).join(', ');
const unless = (isUsual: boolean, value: string): string => (isUsual ? '' : value);
const opacityOf = (share: number): Fact => [
  'Opacity',
  unless(share === 1, `${Math.round(100 * share)}%`),
];

const tileName = ({ id, tileset, isMissing }: Tile): string =>
  `${id}${tileset && ` of ${tileset}`}${isMissing ? ' (missing)' : ''}`;

const tileFacts = ({ frames }: Tile, cell: number): Fact[] => [
  ['Flips', flipsOf(cell).join(', ')],
  ['Frames', unless(frames.length === 0, String(frames.length))],
];

function describeObject(scene: TileMapScene, { layer: { objects }, row }: ObjectItem): Description {
  const { name, className, template, properties } = labelOf(objects, row);
  const { kind, isVisible, opacity, points, text } = formOf(objects, row);
  const [id, cell] = [idOf(objects, row), cellOf(objects, row)];
  const [x, y, width, height, rotation] = objects.numbers.subarray(
    row * NUMBER.end,
    (row + 1) * NUMBER.end,
  );
  const tile = cell ? tileOf(scene, cell) : undefined;
  const ownClass = className || (tile?.className ?? '');
  const shape = kind === 'missing' ? 'unknown' : kind;
  return {
    title: name || ownClass || (tile ? `Tile ${tileName(tile)}` : capitalised(shape)),
    detail: [name && ownClass, id ? `#${id}` : ''].filter(Boolean).join('  '),
    facts: [
      ['Name', name],
      ['Class', ownClass],
      ['Id', unless(id === 0, String(id))],
      [
        'Shape',
        unless(
          kind === 'tile',
          points ? `${shape} of ${grouped(points.length / 2)} points` : shape,
        ),
      ],
      ['Tile', tile ? tileName(tile) : ''],
      ...(tile ? tileFacts(tile, cell) : []),
      ['Text', text?.text ?? ''],
      ['Place', short(x, y)],
      ['Size', unless(!width && !height, `${short(width)}x${short(height)}`)],
      ['Rotation', unless(rotation === 0, `${short(rotation)}°`)],
      opacityOf(opacity),
      ['Visible', unless(isVisible, 'no')],
      ['Template', kind === 'missing' ? `${template} (missing)` : template],
    ],
    properties,
    inherited: tile?.properties.filter((each) => !properties.some((own) => own.name === each.name)),
  };
}

function contentsOf(layer: MapLayer): Fact {
  if (layer.type === 'tiles') return ['Tiles', grouped(layer.cells.count)];
  if (layer.type === 'objects') return ['Objects', grouped(layer.objects.count)];
  return ['Image', layer.missing ? `${layer.source} (missing)` : layer.source];
}

function describeLayer(layer: MapLayer, depth: number): Description {
  if (depth < layer.groups.length) {
    const { className, properties } = layer.groupDetails[depth];
    return {
      title: nameOrNone(layer.groups[depth]),
      detail: 'group',
      facts: [['Class', className]],
      properties,
    };
  }
  const { offset, parallax, blendMode, properties } = layer;
  const facts: Fact[] = [
    ['Class', layer.className],
    contentsOf(layer),
    ['Visible', unless(layer.visible, 'not in the file')],
    opacityOf(layer.colour[3]),
    [
      'Origin',
      unless(
        offset.every((each) => each === 0),
        short(...offset),
      ),
    ],
    [
      'Parallax',
      unless(
        parallax.every((each) => each === 1),
        short(...parallax),
      ),
    ],
    ['Blend mode', unless(blendMode === 'normal', blendMode)],
  ];
  return { title: nameOrNone(layer.name), detail: LAYER_TYPES[layer.type], facts, properties };
}

function describeMap({ maps }: TileMapScene, index: number): Description {
  const { name, className, properties, bounds, settings } = maps[index];
  const own: Fact[] = settings
    ? [
        ['Orientation', settings.orientation],
        ['Cells', settings.infinite ? 'infinite' : sizeText(settings)],
        ['Cell size', `${settings.tilewidth}x${settings.tileheight}`],
      ]
    : [];
  const place = unless(bounds.x === 0 && bounds.y === 0, short(bounds.x, bounds.y));
  const facts: Fact[] = [
    ['Class', className],
    ...own,
    ['Pixels', sizeText(bounds)],
    ['Place', place],
  ];
  return { title: name, detail: settings ? 'map' : 'missing map', facts, properties };
}

export function describe(scene: TileMapScene, item: Item): Description {
  if (item.is === 'object') return describeObject(scene, item);
  if (item.is === 'layer') return describeLayer(item.layer, item.depth);
  if (item.is === 'map') return describeMap(scene, item.map);
  const { layer, column, line } = item;
  const cell = layer.cells.at(column, line);
  const tile = tileOf(scene, cell);
  const { className, properties } = tile;
  return {
    title: `Tile ${tileName(tile)}`,
    detail: `cell ${column}, ${line}`,
    facts: [['Class', className], ...tileFacts(tile, cell)],
    properties,
  };
}
