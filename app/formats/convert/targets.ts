// The formats that can be written, and what each can hold.
import { UsageError } from '../../core/errors.ts';
import type { Axes } from '../../scene/axes.ts';
import { MOST_DEGREE } from '../../scene/splats.ts';
import { writeGlb } from '../gltf/write.ts';
import { writeCompressedPly } from '../ply/write-compressed.ts';
import { writeClassicPly, writeSplatPly } from '../ply/write.ts';
import { isStreamedIndex, STREAMED_INDEX } from '../sog/write-over.ts';
import { writeStreamedSog } from '../sog/write-streamed.ts';
import { writeSog } from '../sog/write.ts';
import { writeSplat } from '../splat/write.ts';
import { writeSpz } from '../spz/write.ts';
import type { Writer } from '../writer.ts';

export interface Target {
  readonly ending: string;
  readonly axes: Axes;
  readonly mostDegree: number;
  /** Whether it can name an up other than its axes' own. If not, such a scene is stood upright. */
  readonly namesUp?: boolean;
  readonly keepsComments?: boolean;
  readonly keepsLinearColour?: boolean;
  /** Whether it holds opacities above 1. */
  readonly keepsSolidCores?: boolean;
  readonly writeSplats: Writer;
}

export const PLY: Target = {
  ending: '.ply',
  axes: 'RDF',
  mostDegree: MOST_DEGREE,
  namesUp: true,
  keepsComments: true,
  keepsSolidCores: true,
  writeSplats: writeSplatPly,
};

export const BLENDER: Target = {
  ...PLY,
  axes: 'RFU',
  mostDegree: 3,
  namesUp: false,
  keepsSolidCores: false,
  writeSplats: writeClassicPly,
};

const SOG: Target = { ...PLY, ending: '.sog', writeSplats: writeSog };
const STREAMED_SOG: Target = { ...SOG, ending: STREAMED_INDEX, writeSplats: writeStreamedSog };

const TARGETS: readonly Target[] = [
  {
    ...PLY,
    ending: '.compressed.ply',
    keepsSolidCores: false,
    writeSplats: writeCompressedPly,
  },
  PLY,
  { ending: '.spz', axes: 'RUB', mostDegree: MOST_DEGREE, writeSplats: writeSpz },
  { ending: '.splat', axes: 'RDF', mostDegree: 0, writeSplats: writeSplat },
  { ending: '.glb', axes: 'RUB', mostDegree: 3, keepsLinearColour: true, writeSplats: writeGlb },
  SOG,
  STREAMED_SOG,
];

export const OUTPUT_ENDINGS = TARGETS.map(({ ending }) => ending);

export function targetFor(output: string, isForBlender: boolean, sogVersion = 3): Target {
  const target = TARGETS.find(({ ending }) => output.toLowerCase().endsWith(ending));
  if (!target)
    throw new UsageError(`${output}: its name must end in one of ${OUTPUT_ENDINGS.join(', ')}`);
  if (isForBlender && target !== PLY)
    throw new UsageError(`${output}: --for blender writes a plain .ply`);
  if (target === STREAMED_SOG && !isStreamedIndex(output))
    throw new UsageError(
      `${output}: viewers look for the very name ${STREAMED_INDEX}; put that in a folder of its own`,
    );
  if (sogVersion === 2 && (target === SOG || target === STREAMED_SOG))
    return { ending: target.ending, axes: 'RDF', mostDegree: 3, writeSplats: target.writeSplats };
  return isForBlender ? BLENDER : target;
}
