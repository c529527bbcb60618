import type { Job } from '../core/job.ts';
import type { Scene } from '../scene/scene.ts';
import type { Sequence } from '../scene/sequence.ts';
import type { InputFile } from './input-file.ts';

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
}

export interface Format {
  readonly name: string;
  readonly title: string;
  readonly extensions: readonly string[];
  /** Matches the start of such a file, read as Latin-1, after any byte-order mark. */
  readonly signature: RegExp;
  read(file: InputFile, job: Job): Promise<Contents>;
}
