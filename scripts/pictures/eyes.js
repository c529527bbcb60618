// The picture of a faulty pair's marks, for docs/layers.md.
import { join } from 'node:path';
import sharp from 'sharp';

const SIDE = 480;
const SHADOW = `<svg width="${SIDE}" height="${SIDE}"><ellipse cx="235" cy="275" rx="36" ry="16" opacity="0.45"/></svg>`;

export async function drawMarkedPair(vitrail, folder, output) {
  const at = (name) => join(folder, `${name}.png`);
  vitrail('layers', 'demo:splats', '--size', `${SIDE}x${SIDE}`, '-o', folder);
  await sharp(at('layer-0'))
    .composite([{ input: Buffer.from(SHADOW) }])
    .toFile(at('left'));
  const rolled = await sharp(at('layer-1')).rotate(0.5).toBuffer();
  await sharp(rolled).extract({ left: 2, top: 2, width: SIDE, height: SIDE }).toFile(at('right'));
  vitrail('layers', at('left'), at('right'), '-o', folder);
  await sharp(at('marked')).removeAlpha().png({ compressionLevel: 9 }).toFile(output);
}
