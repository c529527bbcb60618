// What headsets' runtimes ask a program to draw. The figures are from Richard Musil's HMD Geometry
// Database, https://risa2000.github.io/hmdgdb; docs/layers.md credits who recorded each.
import { degrees, type Size } from '../core/geometry.ts';
import type { EyeAngles } from './eyes.ts';

export interface Headset {
  readonly title: string;
  /** Of each eye, as the runtime recommended it on the machine that recorded it. */
  readonly size: Size;
  /** The left eye's, and the right's if that is not its mirror image. */
  readonly angles: readonly EyeAngles[];
  readonly cant: number;
  /** The page of the database, under hmd_cfgs/. */
  readonly source: string;
}

/** The database's "raw LRBT values", which are tangents. */
type Tangents = readonly [left: number, right: number, bottom: number, top: number];

function headset(
  title: string,
  source: string,
  [width, height]: number[],
  eyes: Tangents[],
  cant = 0,
): Headset {
  const angle = (tangent: number): number => Number(degrees(Math.atan(tangent)).toFixed(3));
  const angles = eyes.map(
    ([left, right, bottom, top]) =>
      [angle(-left), angle(right), angle(top), angle(-bottom)] as const,
  );
  return { title, size: { width, height }, angles, cant, source };
}

// prettier-ignore
export const HEADSETS = {
  'quest-2': headset('Quest 2', 'Quest2_Native_R72', [2352, 2368], [[-1.279942, 1, -1.191754, 1.110613]]),
  'quest-3': headset('Quest 3', 'MetaQuest3_Native_R72', [2064, 2240], [[-1.376382, 0.8391, -1.428148, 0.965689]]),
  'quest-pro': headset('Quest Pro', 'MetaQuestPro_Native_R72', [2160, 2224], [[-1.376382, 0.8391, -1.376382, 0.900404]]),
  index: headset('Index', 'Index_Native_R144', [2468, 2740], [
    [-1.27912, 1.258676, -1.408557, 1.413973],
    [-1.257541, 1.281748, -1.407222, 1.41572],
  ], 5),
  psvr2: headset('PS VR2', 'PSVR2_Native_R90', [3400, 3468], [[-1.841771, 0.947191, -1.328981, 1.328981]]),
  'pico-4': headset('PICO 4', 'PICO4_Native_R90', [2160, 2160], [[-1.279942, 1.279942, -1.279942, 1.279942]]),
  beyond: headset('Beyond', 'Beyond_Native_R90', [2688, 2688], [
    [-1.148998, 0.826657, -1.214069, 0.781518],
    [-0.839683, 1.132638, -1.210162, 0.784913],
  ]),
} as const;

export type HeadsetName = keyof typeof HEADSETS;

export const HEADSET_NAMES = Object.keys(HEADSETS) as HeadsetName[];

/** Reads "Quest 3" and "quest3" as quest-3. */
export function headsetNamed(name: string): HeadsetName | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  return HEADSET_NAMES.find((each) => plain(each) === plain(name));
}
