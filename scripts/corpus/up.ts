// No file of the corpus may be stood another way, and a scan with a ground must stand up from any.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { degrees } from '../../app/core/geometry.ts';
import { seededRandom } from '../../app/core/random.ts';
import { openScene } from '../../app/formats/open.ts';
import { surfelsOf } from '../../app/scene/first-view/surfels.ts';
import { findUp } from '../../app/scene/first-view/up.ts';
import { mapAxes } from '../../app/scene/positions.ts';
import type { SplatScene } from '../../app/scene/splats.ts';
import { transformInPlace, transformOf } from '../../app/scene/transform.ts';

const scanAt = async (path: string) => (await openScene(path)).scene as SplatScene;

async function leftAsTheyLie(corpus: string): Promise<string> {
  const names = readdirSync(corpus, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.(ply|spz|k?splat|sog|xyz)$/.test(name),
  );
  for (const name of names) {
    // Whether each file opens is the other checks' concern.
    const scan = await scanAt(join(corpus, name)).catch(() => undefined);
    if (scan?.foundUp) throw new Error(`${name} was stood on ${scan.foundUp.join()}`);
  }
  return `${names.length} files`;
}

async function stoodFromAnyTilt(corpus: string): Promise<string> {
  const random = seededRandom(1);
  let scan = await scanAt(join(corpus, 'splats/playbot-31k.ply'));
  const usual = scan.up;
  let worst = 0;
  for (let turn = 0; turn < 16; turn++) {
    scan = await transformInPlace(scan, transformOf({ rotate: mapAxes(() => 360 * random()) }));
    worst = Math.max(worst, degrees(vec3.angle(findUp(surfelsOf(scan), usual) ?? usual, scan.up)));
  }
  if (worst > 4) throw new Error(`${worst.toFixed(1)} degrees off`);
  return `at most ${worst.toFixed(1)} degrees off`;
}

async function stoodFromYDown(corpus: string): Promise<string> {
  const { foundUp } = await scanAt(join(corpus, '../reported/splats/playbot-31k.y-down.spz'));
  if (String(foundUp) !== '0,-1,0') throw new Error(`its up is ${String(foundUp)}`);
  return 'Y down';
}

export const upChecks = (corpus: string) => [
  { name: 'up of upright files', run: () => leftAsTheyLie(corpus) },
  { name: 'up of playbot, turned', run: () => stoodFromAnyTilt(corpus) },
  { name: 'up of playbot-31k.y-down.spz', run: () => stoodFromYDown(corpus) },
];
