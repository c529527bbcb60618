// How large an export will be, quickly enough to say as the user chooses.
import type { Cloud } from '../formats/convert/edits.ts';
import { targetOf } from '../formats/convert/convert.ts';
import { countAfter } from '../formats/convert/decimation.ts';
import { withProject, type OpenedFiles } from '../formats/open-together.ts';
import { isShownBy } from '../scene/cut.ts';
import { countIn } from '../scene/join.ts';
import { sampleIndex } from '../scene/positions.ts';
import { coefficientsOf, MOST_DEGREE } from '../scene/splats.ts';
import { areSplats, cloudsToExport, type ExportOptions } from './export.ts';
import { kindOf } from './kinds/kinds.ts';
import type { Project } from './project.ts';

export interface ExportSize {
  readonly count: number;
  readonly bytes: number;
  /** But for a header. It is not if the count is from a sample, or the format is compressed. */
  readonly isExact: boolean;
}

/** A splat's bytes, and those for each of its harmonic values past the first three. */
const FIXED: Partial<Record<string, readonly [number, number]>> = {
  '.ply': [56, 4],
  '.compressed.ply': [16 + 72 / 256, 1],
  '.splat': [32, 0],
  '.glb': [56, 4],
};

/** As real scans come out. */
const SPZ = [16, 0.3] as const;
const SOG = [13, 0.15] as const;

const CLASSIC_ROW = 62 * 4;
const HEADER = 1000;
const SAMPLE_SIZE = 2 ** 16;

function countShown(project: Project, object: number, cloud: Cloud) {
  const { crop, minOpacity, maxSize } = project.cut;
  if (!project.objects[object].states && !crop && !minOpacity && !maxSize)
    return { count: cloud.count, isExact: true };
  const isShown = isShownBy(project.objects[object], cloud, project.cut);
  const size = Math.min(cloud.count, SAMPLE_SIZE);
  let shown = 0;
  for (let i = 0; i < size; i++) shown += Number(isShown(sampleIndex(i, size, cloud.count)));
  return { count: Math.round((shown * cloud.count) / size), isExact: size === cloud.count };
}

export function exportSize(
  opened: OpenedFiles,
  project: Project,
  output: string,
  options: ExportOptions = {},
): ExportSize {
  const { ending, mostDegree } = targetOf(output, options);
  const clouds = cloudsToExport(project, withProject(opened, project).scene, options.only);
  const counts = clouds.map(({ cloud, object }) => countShown(project, object, cloud));
  const count = countAfter(countIn(counts), options.decimate);
  const sized = (each: number, isFixed: boolean): ExportSize => ({
    count,
    bytes: Math.round(HEADER + count * each),
    isExact: isFixed && counts.every(({ isExact }) => isExact),
  });
  if (!clouds.some(({ cloud }) => areSplats(cloud))) {
    // Doubles, a colour and an intensity. A file's own columns may be fewer, or more.
    return sized(24 + 3 + 4, false);
  }
  if (options.for === 'blender') return sized(CLASSIC_ROW, true);
  const own = Math.max(...clouds.map(({ cloud }) => kindOf(cloud).details(cloud).shDegree ?? 0));
  const degree = Math.min(own, mostDegree, options.shDegree ?? MOST_DEGREE);
  const [base, perValue] = FIXED[ending] ?? (ending === '.spz' ? SPZ : SOG);
  const each = base + perValue * 3 * (coefficientsOf(degree) - 1);
  // Its coarser levels add up to as much again.
  return ending.endsWith('.json') ? sized(2 * each, false) : sized(each, ending in FIXED);
}
