import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { State } from '../../app/core/view.ts';
import { openTogether } from '../../app/formats/open-together.ts';
import * as commands from '../../app/project/commands.ts';
import { together } from '../../app/project/project.ts';
import { partsOf } from '../../app/scene/group.ts';
import { transformOf } from '../../app/scene/transform.ts';
import { folderWith } from './files.ts';
import { converted, savedAsPly } from './formats.ts';
import { randomSplats } from './splats.ts';

/** A folder with scans/a.ply and b.spz, of different axes, degrees and counts, and both opened. */
export async function twoScans(count = 203) {
  const folder = folderWith();
  mkdirSync(join(folder, 'scans'));
  const [a, b] = [join(folder, 'scans', 'a.ply'), join(folder, 'b.spz')];
  copyFileSync(await savedAsPly(randomSplats(count, { degree: 3, size: 0.2 })), a);
  const other = await savedAsPly(randomSplats(count - 40, { degree: 1, seed: 2, size: 0.2 }));
  copyFileSync((await converted(other, 'b.spz')).path, b);
  return { folder, a, b, path: join(folder, 'work.vitrail'), opened: await openTogether([a, b]) };
}

/** Any command that a user could give. */
export function randomCommand(project, opened, random, mayNest = true) {
  const below = (count) => Math.floor(count * random());
  const pick = (list) => list[below(list.length)];
  const point = (reach = 1) => [0, 0, 0].map(() => reach * (2 * random() - 1));
  const pose = () => ({ eye: point(5), target: point(), up: [0, -1, 0], fov: 20 + below(60) });
  const object = below(project.objects.length);
  const { file, part, states } = project.objects[object];
  const asset = partsOf(opened.files.get(file).scene)[part];
  const mark = (bit) => () => {
    const mask = Uint8Array.from({ length: asset.count }, () => random() < 0.2);
    return commands.marking(project, object, mask, bit, pick(['set', 'add', 'subtract']));
  };
  const placement = { rotate: point(180), translate: point(0.5), scale: 0.6 + random() };
  const [exposure, temperature, tint] = point();
  const crop = { min: point(0.3).map((low) => low - 1), max: point(0.3).map((high) => high + 1) };
  const keys = [
    { pose: pose() },
    { pose: pose(), seconds: 1, easing: 'back-out' },
    { pose: pose() },
  ];
  const makers = [
    ...Object.values(State).map(mark),
    () => ({ type: 'cut', cut: { crop, minOpacity: random() / 4, maxSize: 0.15 + random() } }),
    () => ({ type: 'hide', object, isHidden: object > 0 && random() < 0.5 }),
    () => ({ type: 'place', object, transform: transformOf(placement) }),
    () => ({ type: 'rename', object, name: pick(['Büste "1"', '[\n1]', '']) }),
    () => ({ type: 'views', views: [...project.views, { name: 'Door', pose: pose() }] }),
    () => ({ type: 'path', path: pick([undefined, { keys, seconds: 3, easing: 'sine-in-out' }]) }),
    () =>
      commands.colouring(object, { exposure, temperature, tint, saturation: 2 * random() }, asset),
    () => commands.adding(project, pick([...opened.files.values()])),
    () => commands.duplicating(project, object),
    () => object > 0 && commands.removing(project, object),
    () => states?.includes(State.SELECTED) && commands.splitting(project, object),
    () => commands.scalingTo(project, [0, 0, 0], [1, 0, 0], 0.8 + 0.4 * random()).command,
    () => commands.settingOrigin(project, point(0.2)).command,
    () =>
      mayNest && together([mark(State.HIDDEN)(), randomCommand(project, opened, random, false)]),
  ];
  return pick(makers)() || randomCommand(project, opened, random, mayNest);
}

/** A deep copy for comparing, without undefined fields or the sign of zero. */
export const plain = (project) =>
  JSON.parse(JSON.stringify(project, (key, value) => (key === 'states' ? value?.join('') : value)));
