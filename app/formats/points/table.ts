// Every format of points is read as a table of numbers. Viewing takes a few of its columns, and a
// conversion comes back for the rest.
import type { Job } from '../../core/job.ts';
import type { InputFile } from '../input-file.ts';
import type { ScalarType } from '../ply/header.ts';
import type { Geography } from './geographic.ts';
import type { Roles } from './roles.ts';

/** The columns that were asked for, row after row. The array is the taker's only during the call. */
export type TakeRows = (rows: Float64Array, count: number) => void | Promise<void>;

export interface PointTable {
  readonly mostRows: number;
  readonly names: readonly string[];
  readonly roles: Roles;
  /** The least that white may be. */
  readonly leastWhite: 1 | 255;
  /** Set if its points have numbers or names, as a surveyor's do and a scanner's do not. */
  readonly isList?: boolean;
  readonly geography?: Geography;
  /** For the header of a PLY. */
  readonly comments: readonly string[];
  /** What the file holds outside these columns, to follow the word "dropped". */
  readonly rest: readonly string[];
  read(file: InputFile, wanted: readonly number[], take: TakeRows, job: Job): Promise<void>;
  /** For each column, a type that holds all its values, unless they are not numbers. */
  types(file: InputFile, job: Job): Promise<(ScalarType | undefined)[]>;
}

/** How a scene was made from a table, so that the same rows can be found again. */
export interface Survey {
  readonly table: PointTable;
  /** Rewrites the stored position at `at` as the scene has it, and says if the scene has it. */
  place(rows: Float64Array, at: number): boolean;
  /** The usual type for its colours, if that holds them all. */
  readonly colourType?: ScalarType;
}
