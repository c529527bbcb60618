// Checking a pair of a headset's size, against only decoding it.
import { join } from 'node:path';
import { compareEyes, readEyes } from '../../app/library-layers.ts';
import { vitrail } from './measure.ts';

async function processorSeconds(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

export async function benchEyes(folder: string): Promise<string[][]> {
  const rows = [['Each eye', 'Decoding both, s', 'Checking, s', 'Ratio']];
  const paths = [0, 1].map((eye) => join(folder, `layer-${eye}.png`));
  for (const size of ['1032x1104', '2064x2208', '3400x3468']) {
    vitrail(
      'layers',
      'demo:splats',
      '--headset',
      'quest-3',
      '--eye-size',
      size,
      '--eye',
      '0,1,2',
      '-o',
      folder,
    );
    const pair = await readEyes(paths);
    const decoding = await processorSeconds(() => readEyes(paths));
    const checking = await processorSeconds(() => compareEyes(...pair, { headset: 'quest-3' }));
    rows.push([size, decoding.toFixed(2), checking.toFixed(2), (checking / decoding).toFixed(1)]);
  }
  return rows;
}
