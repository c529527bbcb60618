import { dirname } from 'node:path';
import type { Rgba } from '../../core/colour.ts';
import { FileError } from '../../core/errors.ts';
import { checkpoint } from '../../core/job.ts';
import { Cell } from '../../scene/tiles/cell-blocks.ts';
import { indexObjects } from '../../scene/tiles/object-index.ts';
import type { LayerStyle, ObjectLayer } from '../../scene/tiles/tile-map.ts';
import { ObjectBatch } from './bulk.ts';
import { locate } from './library.ts';
import type { MapContext } from './map-context.ts';
import { ObjectWriter, type Fields } from './object-writer.ts';
import { isRecord } from './properties.ts';
import { ALIGNMENTS, type Layer } from './schema.ts';
import { Tilesets } from './tilesets.ts';

const DEFAULT_SHAPE_COLOUR: Rgba = [160 / 255, 160 / 255, 164 / 255, 1];
const BATCHES_BETWEEN_CHECKPOINTS = 32;

interface Template {
  readonly object: Fields;
  readonly tilesets?: Tilesets;
}

async function readTemplate(
  source: string,
  { library, folder, map }: MapContext,
): Promise<Template | undefined> {
  const template = await library.template(folder, source);
  if (!template?.tileset) return template;
  const { object, tileset } = template;
  const cell = { width: map.tilewidth, height: map.tileheight };
  const own = dirname(locate(folder, source));
  return library.once(`tilesets ${locate(folder, source)}`, () =>
    Promise.resolve({ object, tilesets: new Tilesets(library, [tileset], own, cell) }),
  );
}

/** It waits only for a template or a tile that is new: a wait for each object would double the time. */
async function addObjects(
  list: readonly unknown[],
  writer: ObjectWriter,
  templates: Map<string, Template | undefined>,
  context: MapContext,
): Promise<void> {
  const byDefault = context.map.orientation === 'isometric' ? 'bottom' : 'bottomleft';
  for (const instance of list) {
    if (!isRecord(instance)) throw new FileError('one of its objects is not an object');
    const source = typeof instance.template === 'string' ? instance.template : '';
    if (source && !templates.has(source))
      templates.set(source, await readTemplate(source, context));
    const template = templates.get(source);
    // An object has what its template has, except where it says otherwise.
    const object = template ? { ...template.object, ...instance } : instance;
    const tilesets = (instance.gid === undefined && template?.tilesets) || context.tilesets;
    const gid = writer.number(object.gid) >>> 0;
    const found =
      gid & Cell.NUMBER ? (tilesets.known(gid) ?? (await tilesets.resolve(gid))) : undefined;
    writer.add(object, {
      templateProperties: template?.object.properties,
      lacksTemplate: source !== '' && !template,
      tile: found && {
        cell: found.cell,
        align: ALIGNMENTS[found.alignment === 'unspecified' ? byDefault : found.alignment],
      },
    });
  }
}

export async function readObjectLayer(
  layer: Layer,
  style: LayerStyle,
  context: MapContext,
): Promise<ObjectLayer> {
  const { library, grid, job } = context;
  const countOf = (entry: unknown): number => (entry instanceof ObjectBatch ? entry.mostCount : 1);
  const mostCount = layer.objects.reduce<number>((sum, entry) => sum + countOf(entry), 0);
  library.claimObjects(mostCount);
  const writer = new ObjectWriter(mostCount, layer.name, library.notes);
  const templates = new Map<string, Template | undefined>();
  for (const [i, entry] of layer.objects.entries()) {
    const isBatch = entry instanceof ObjectBatch;
    await addObjects(isBatch ? entry.read() : [entry], writer, templates, context);
    if (isBatch && i % BATCHES_BETWEEN_CHECKPOINTS === 0)
      await checkpoint(job, 'Reading', i / layer.objects.length);
  }
  const placed = { ...style, grid, objects: writer.table };
  return {
    ...placed,
    type: 'objects',
    index: indexObjects(library, placed, layer.draworder === 'topdown'),
    shapeColour: layer.color ?? DEFAULT_SHAPE_COLOUR,
  };
}
