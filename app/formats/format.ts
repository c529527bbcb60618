import type { Job } from '../core/job.ts';
import type { Scene } from '../scene/scene.ts';
import type { Sequence } from '../scene/sequence.ts';
import type { InputFile } from './input-file.ts';
import type { Header } from './ply/header.ts';
import type { LonLat } from './points/geographic.ts';
import type { Survey } from './points/table.ts';

/** What a reader finds in a file. */
export interface Contents {
  readonly scene: Scene;
  /** For splats that change with time. `scene` is then the first frame. */
  readonly sequence?: Sequence;
  /** What was skipped, assumed or approximated, for the user to read. */
  readonly notes: readonly string[];
  /** How many splats could not be used. */
  readonly skipped?: number;
  /** Other files that were read, such as a map's tilesets. */
  readonly companions?: readonly string[];
  /** What a PLY holds besides the scene, so that an export can keep it. */
  readonly ply?: PlyOrigin;
  /** The way back to a point cloud's rows, so that an export can keep all that they hold. */
  readonly survey?: Survey;
  /** For points in longitude and latitude: the place that x and y are now metres from. */
  readonly anchor?: LonLat;
  /** The file's own, if it is now measured from another file's. */
  readonly ownAnchor?: LonLat;
  /** In place of the format's own name, where the content says more than the extension. */
  readonly format?: string;
}

export interface PlyOrigin {
  readonly header: Header;
  /** 1 for each `vertex` row that is in the scene. Left out if rows do not stand alone. */
  readonly usableRows?: Uint8Array;
}

export interface OpenOptions {
  /** The level of detail to read from a lod-meta.json. 0, the default, is the finest. */
  readonly lod?: number;
  /** With no `lod`, a lod-meta.json of more splats stays on disk. It can be drawn, and not edited. */
  readonly streamsAbove?: number;
  /** What the columns of a text cloud hold, as a heading would name them: "id,y,x,z". */
  readonly columns?: string | readonly string[];
  /** Files, or folders to search, for those of a project's files that have moved. */
  readonly find?: Iterable<string>;
  /** Uses those of a project's files that have changed, without their masks. */
  readonly acceptChanged?: boolean;
  /** Leaves out the objects of a project's files that are gone, if any others remain. */
  readonly skipMissing?: boolean;
}

export interface Format {
  readonly name: string;
  readonly title: string;
  readonly extensions: readonly string[];
  /** Matches the start of such a file, read as Latin-1, after any byte-order mark. */
  readonly signature: RegExp;
  read(file: InputFile, job: Job, options: OpenOptions): Promise<Contents>;
}
