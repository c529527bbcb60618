// Plants floaters round real scans: 90% of them must go, and 99% of the scan must stay.
import { join } from 'node:path';
import { openScene } from '../../app/formats/open.ts';
import { findFloaters } from '../../app/scene/floaters.ts';
import type { SplatScene } from '../../app/scene/splats.ts';
import { shareOf, withFloaters } from './plant-floaters.ts';

const SCANS = ['guitar.compressed.ply', 'house.spz', 'plant.splat', 'playbot-31k.ply'];

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export const floaterChecks = (corpus: string) =>
  SCANS.map((name) => ({
    name: `floaters round ${name}`,
    async run(): Promise<string> {
      const scan = (await openScene(join(corpus, 'splats', name))).scene as SplatScene;
      const { mask } = await findFloaters(withFloaters(scan));
      const removed = shareOf(mask.subarray(scan.count));
      const kept = 1 - shareOf(mask.subarray(0, scan.count));
      const result = `removed ${percent(removed)}, and kept ${percent(kept)} of the scan`;
      if (removed < 0.9 || kept < 0.99) throw new Error(result);
      return result;
    },
  }));
