import type { Job } from '../../core/job.ts';
import type { Grid } from '../../scene/tiles/grid.ts';
import type { Library } from './library.ts';
import type { TiledMap } from './schema.ts';
import type { Tilesets } from './tilesets.ts';

/** What each layer of one map is read with. */
export interface MapContext {
  readonly map: Omit<TiledMap, 'layers' | 'tilesets'>;
  readonly folder: string;
  readonly grid: Grid;
  readonly tilesets: Tilesets;
  readonly library: Library;
  readonly job: Job;
}
