import { baseColourOf } from '../../scene/splats.ts';
import { toByte, WXYZ } from '../quantised.ts';
import { notesOf } from '../splat-contents.ts';
import {
  clippedNote,
  lostFilterNote,
  requireFloats,
  writeRecords,
  type Writer,
} from '../writer.ts';
import { AT } from './read.ts';

/** The scene must be of degree 0. */
export const writeSplat: Writer = async (scene, to) => {
  requireFloats(scene);
  const { positions, origin, scales, rotations, opacities, harmonics } = scene;
  let clipped = 0;
  await writeRecords(to, scene.count, AT.end, (buffer, first, end) => {
    const [view, bytes] = [new DataView(buffer), new Uint8Array(buffer)];
    for (let splat = first, at = 0; splat < end; splat++, at += AT.end) {
      for (let k = 0; k < 3; k++) {
        view.setFloat32(at + AT.position + 4 * k, origin[k] + positions[splat * 3 + k], true);
        view.setFloat32(at + AT.scale + 4 * k, scales[splat * 3 + k], true);
        const channel = 255 * baseColourOf(harmonics[splat * 3 + k]);
        // With no higher bands, a colour below 0 is drawn as 0 anyway.
        if (channel > 255.5) clipped++;
        bytes[at + AT.colour + k] = toByte(channel);
      }
      bytes[at + AT.opacity] = toByte(255 * opacities[splat]);
      for (let k = 0; k < 4; k++) {
        bytes[at + AT.rotation + k] = toByte(128 + 128 * rotations[splat * 4 + WXYZ[k]]);
      }
    }
  });
  return notesOf(
    'rounded colours, opacities and rotations to 8 bits',
    clippedNote(clipped, 'colour value', 'white'),
    lostFilterNote(scene),
  );
};
