import { UsageError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';
import { barycentricLab } from './barycentric.ts';
import { blendingLab } from './blending.ts';
import { easingLab } from './easing.ts';
import type { Lab } from './lab.ts';
import { perspectiveLab } from './perspective.ts';
import { precisionLab } from './precision.ts';
import { projectionLab } from './projection.ts';
import { samplerLab } from './sampler.ts';
import { skinningLab } from './skinning.ts';

export const LABS: readonly Lab[] = [
  barycentricLab,
  perspectiveLab,
  samplerLab,
  blendingLab,
  projectionLab,
  precisionLab,
  skinningLab,
  easingLab,
];

export function findLab(name: string): Lab {
  const found = LABS.find((lab) => lab.name === name);
  if (found) return found;
  const known = LABS.map((lab) => lab.name).join(', ');
  throw new UsageError(`there is no lab called ${quoted(name)}; the labs are ${known}`);
}
