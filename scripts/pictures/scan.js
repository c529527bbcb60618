// The pictures of docs/splats.md: the splat demo, spoilt as a raw scan is, on its way to Blender.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { project } from '../../dist/core/camera.js';
import { seededRandom } from '../../dist/core/random.js';
import { transformOf, transformPoint } from '../../dist/scene/transform.js';

const SPOILT = { rotate: [0, 0, 9], translate: [4, 1, 7] };
const COLUMNS =
  'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3';

function floaters(count) {
  const random = seededRandom(7);
  const rows = Array.from({ length: count }, () => {
    const [angle, reach] = [2 * Math.PI * random(), 1.6 + 0.7 * random()];
    const sizes = [0, 1, 2].map(() => -4.6 + 1.6 * random());
    const place = [reach * Math.cos(angle), 2.6 * random() - 1.5, reach * Math.sin(angle)];
    return [...place, 0.5, 0.6, 0.9, random(), ...sizes, 1, random(), random(), random()].join(' ');
  });
  const properties = COLUMNS.split(' ').map((name) => `property float ${name}`);
  return [
    'ply',
    'format ascii 1.0',
    `element vertex ${count}`,
    ...properties,
    'end_header',
    ...rows,
    '',
  ].join('\n');
}

export async function drawScanPictures({ inWindow, save, vitrail }) {
  const root = mkdtempSync(join(tmpdir(), 'vitrail-'));
  const [folder, strays, upright] = ['scans', 'strays.ply', 'upright.ply'].map((name) =>
    join(root, name),
  );
  const raw = join(folder, 'garden.ply');
  mkdirSync(folder);
  writeFileSync(strays, floaters(120));
  vitrail('convert', 'demo:splats', upright);
  vitrail(
    'convert',
    upright,
    strays,
    raw,
    '--rotate',
    SPOILT.rotate.join(),
    '--translate',
    SPOILT.translate.join(),
  );
  const spoilt = (point) => transformPoint(transformOf(SPOILT), point);
  const camera = { eye: spoilt([1.5, -1.3, -3.5]), target: spoilt([0, 0, 0]), up: [0, -1, 0] };

  const work = async (driver) => {
    const { document, workspace } = driver;
    /** Of a place in the upright demo. */
    const pixelOf = (point) => {
      const { viewport } = workspace;
      const now = transformPoint(document.project.objects[0].transform, spoilt(point));
      const [x, y] = project(document.viewAt(viewport).cameras[0], viewport, now);
      return [viewport.x + x, y];
    };
    const calm = async (name) => {
      workspace.notice = undefined;
      await driver.send(...driver.at(200, 620));
      await save(driver, name);
    };
    await driver.press('Tool: Clean');
    await driver.press('Find floaters');
    await calm('scan-floaters');
    await driver.press('Remove floaters');

    await driver.press('Tool: Level');
    for (const [x, z] of [
      [-0.8, -0.3],
      [0, -0.9],
      [0.7, 0.5],
    ])
      await driver.click(...pixelOf([x, 0, z]));
    await driver.press('Tool: Measure');
    for (const [x, z] of [
      [0.9, -0.1],
      [-0.3, -0.3],
    ])
      await driver.click(...pixelOf([x, 0, z]));
    await driver.type('Length', '4.5');
    await driver.press('Put the origin at the last click');
    await calm('scan-measure');

    await driver.keys('l');
    await driver.press('Depth: All the way through');
    await driver.stroke([
      [560, 10],
      [1050, 10],
      [1050, 225],
      [850, 235],
      [840, 300],
      [720, 305],
      [700, 240],
      [560, 240],
    ]);
    await calm('scan-select');
    await driver.press('Split off');
    await driver.keys('ctrl+d');
    await driver.type('Name', 'small tree');
    await driver.type('Scale', '1.7');
    await driver.dragHandle('move', [-190, 135]);
    await driver.type('temperature value', '-0.8');
    await calm('scan-place');

    await driver.keys('ctrl+e');
    await driver.press('Export as: Blender, lean');
    await calm('scan-export');

    for (const by of [110, 110, 110]) {
      await driver.keys('k');
      await driver.drag([700, 300], [700 + by, 312]);
    }
    await driver.keys('k');
    await driver.press('key 1');
    await driver.drag([700, 300], [700, 325]);
    await driver.send(...driver.at(700, 300), 'click', '--repeat', 6, 5);
    await calm('scan-film');
  };
  await inWindow({ files: [raw], ...camera }, work).finally(() =>
    rmSync(root, { recursive: true }),
  );
}
