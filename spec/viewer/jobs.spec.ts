// A scan artist's jobs, each by real clicks and keys.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { project } from '../../app/core/camera.ts';
import { seededRandom } from '../../app/core/random.ts';
import { State } from '../../app/core/view.ts';
import { readImage } from '../../app/formats/image.ts';
import { openScene } from '../../app/formats/open.ts';
import { FFMPEG } from '../../app/headless/film.ts';
import { sceneBounds } from '../../app/project/kinds/kinds.ts';
import { drawReference } from '../../app/project/reference.ts';
import { baseColourOf } from '../../app/scene/splats.ts';
import { transformPoint } from '../../app/scene/transform.ts';
import { expectNear, psnr } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { until } from '../support/window.js';
import {
  agreement,
  desktop,
  driverForLongTests,
  FLOOR,
  PANEL,
  runCopiedCommand,
} from './support.ts';

const drive = driverForLongTests();

const splatAt = ([x, y, z], size = -3.2) =>
  splatRow({ x, y, z, f_dc_0: x % 1, opacity: 4, scale_0: size, scale_1: size, scale_2: size });
/** 41 by 41 places, from -1 to 1 along x and z. */
const grid = (place) =>
  Array.from({ length: 1681 }, (_, i) => place((i % 41) / 20 - 1, Math.floor(i / 41) / 20 - 1));

function pixelOf({ document, workspace: { viewport } }, point) {
  const [x, y] = project(document.viewAt(viewport).cameras[0], viewport, point);
  return [PANEL + x, y];
}
const having = ({ document }, state, object = 0) =>
  [...(document.project.objects[object].states ?? [])].flatMap((each, i) =>
    each === state ? i : [],
  );

function expectAllInSight({ viewer }) {
  for (const { area, height } of viewer.hud.panes.layouts.values())
    expect(height).toBeLessThanOrEqual(area.height);
}

test('clean: every shape selects, and what is selected is deleted, hidden or split off', () => {
  const random = seededRandom(1);
  const floaters = Array.from({ length: 12 }, (_, i) => [
    3 * Math.cos(i / 2),
    -1 - random(),
    3 * Math.sin(i / 2),
  ]);
  // A floor, a cellar's under it, and floaters above. The camera looks straight down.
  const places = [...grid((x, z) => [x, 0, z]), ...grid((x, z) => [x, 0.6, z]), ...floaters];
  const folder = folderWith({ 'scan.ply': ply(places.map((at) => splatAt(at))) });
  const where = (holds) => places.flatMap((at, i) => (holds(at, i) ? i : []));
  const camera = { eye: [0, -30, 0], target: [0, 0, 0], up: [0, 0, 1], fov: 5 };
  return drive({ files: [join(folder, 'scan.ply')], ...camera }, async (driver) => {
    const selected = () => having(driver, State.SELECTED);
    const on = (x, z) => pixelOf(driver, [x, 0, z]);
    const inSquare = ([x, , z]) => Math.abs(x) < 0.22 && Math.abs(z) < 0.22;
    await driver.keys('r');
    await driver.drag(on(-0.225, -0.225), on(0.225, 0.225));
    expect(selected()).toEqual(where((at) => inSquare(at) && at[1] === 0));
    expect(driver.text).toContain('81 selected');
    expect(await agreement(driver)).toBeGreaterThan(50);
    const cwd = process.cwd();
    process.chdir(folder);
    await driver.keys('p');
    await until(() => driver.text.includes('Saved')).finally(() => process.chdir(cwd));
    const { size, view } = driver.document.shotAt(driver.workspace.viewport);
    const untinted = drawReference(driver.document.scene, size, { ...view, objects: [] });
    expect(psnr(await readImage(join(folder, 'vitrail-scan.png')), untinted)).toBeGreaterThan(50);
    await driver.press('Depth: All the way through');
    await driver.drag(on(-0.225, -0.225), on(0.225, 0.225));
    expect(selected()).toEqual(where(inSquare));

    await driver.keys('l');
    await driver.stroke([on(0.025, -0.5), on(0.9, 0), on(0.025, 0.5)], 'ctrl');
    const left = where((at) => inSquare(at) && at[0] < 0.01);
    expect(selected()).toEqual(left);
    await driver.keys('b');
    await driver.type('Brush size value', '8');
    await driver.stroke([on(0.5, 0), on(0.6, 0)], 'shift');
    const brushed = where(([x, y, z]) => y === 0 && z === 0 && x > 0.49 && x < 0.61);
    expect(selected().filter((i) => i < 1681)).toEqual(
      [...left.filter((i) => i < 1681), ...brushed].sort((a, b) => a - b),
    );

    await driver.press('Shape: Sphere');
    await driver.click(...on(-0.5, 0.5));
    expectNear(driver.viewer.tab.toolbox.active.volume.volume.centre, [-0.5, 0, 0.5], 0.01);
    await driver.type('Radius', '0.085');
    await driver.press('Select inside');
    expect(selected()).toHaveLength(9);
    await driver.keys('Delete');
    const deleted = having(driver, State.DELETED);
    expect(deleted).toEqual(where(([x, y, z]) => Math.hypot(x + 0.5, y, z - 0.5) < 0.085));

    await driver.press('Shape: Box');
    for (const [id, value] of [
      ['Size X', '9'],
      ['Size Y', '0.2'],
      ['Size Z', '0.02'],
      ['Rotation Y', '-45'],
    ])
      await driver.type(id, value);
    await driver.press('Select inside');
    const diagonal = where(([x, y, z]) => y === 0 && Math.abs(x - z) < 0.01);
    expect(selected()).toEqual(diagonal);
    await driver.press('Hide them');
    await driver.keys('i');
    expect(selected()).toHaveLength(places.length - 9 - 41);
    await driver.keys('ctrl+z', 'ctrl+z');
    await driver.press('Split off');
    expect(having(driver, 0, 1)).toEqual(diagonal);
    await driver.keys('Escape');
    expect(await agreement(driver)).toBeGreaterThan(50);
    await driver.keys('ctrl+z');

    await driver.press('Tool: Clean');
    await driver.press('Find floaters');
    expect(driver.text).toContain('Found 12 floaters');
    await driver.press('Preview: Alone');
    const drawn = driver.document.view.objects[0].states;
    expect(where((_, i) => drawn[i] === State.SELECTED)).toEqual(where(([, y]) => y < 0));
    expect(having(driver, State.DELETED)).toEqual(deleted);
    await driver.press('Remove floaters');
    expect(having(driver, State.DELETED)).toEqual([...deleted, ...where(([, y]) => y < 0)]);
    await driver.keys(...Array(12).fill('ctrl+z'));
    expect([driver.document.project.objects[0].states, driver.workspace.unsaved]).toEqual([
      undefined,
      false,
    ]);
  });
});

test('level and size: a sloping floor far from zero reaches Blender flat, to scale and at zero', () => {
  const at = (x, z) => [5 + x, 2 + 0.2 * x, 7 + z];
  const folder = folderWith({
    'raw.ply': ply(grid(at).map((each) => splatAt(each))),
    'out/keep.txt': '',
  });
  return drive(
    { files: [join(folder, 'raw.ply')], eye: [5, -2, 6], target: at(0, 0) },
    async (driver) => {
      const { document } = driver;
      const clickOn = (x, z) =>
        driver.click(
          ...pixelOf(driver, transformPoint(document.project.objects[0].transform, at(x, z))),
        );
      await clickOn(0.5, -0.25);
      expectNear(
        /Position (\S+), (\S+), (\S+)/.exec(driver.text).slice(1).map(Number),
        at(0.5, -0.25),
        0.04,
      );

      await driver.press('Tool: Level');
      for (const [x, z] of [
        [-0.6, -0.5],
        [0.6, -0.5],
        [0, 0.6],
      ])
        await clickOn(x, z);
      expect(driver.text).toContain('The floor is level. It was 11.3° off.');
      await driver.press('Tool: Measure');
      await clickOn(0, -0.5);
      await clickOn(0, 0.5);
      const before = pixelOf(
        driver,
        transformPoint(document.project.objects[0].transform, at(1, 1)),
      );
      await driver.type('Length', '3');
      await driver.press('Put the origin at the last click');
      expectNear(
        pixelOf(driver, transformPoint(document.project.objects[0].transform, at(1, 1))),
        before,
        1e-6,
      );
      expect(driver.text).toContain('To 0, 0, 0');

      await driver.keys('ctrl+e');
      await driver.press('Export as: Blender');
      expect(driver.text).toMatch(/418 kB, for 1,681 splats/);
      await driver.press('Export as: Blender, lean');
      await driver.type('File', 'flat');
      await driver.press('Choose a folder…');
      await driver.press('entry out');
      await driver.press('Use this folder');
      const promised = 1000 * Number(/([\d.]+) kB/.exec(driver.text)[1]);
      await driver.press('Export');
      const path = join(folder, 'out/flat.ply');
      expect(Math.abs(statSync(path).size - promised)).toBeLessThan(1000);
      const { min, max } = sceneBounds((await openScene(path)).scene);
      expect(max[2] - min[2]).toBeLessThan(1e-3);
      expectNear([...min, ...max], [-3.06, -4.5, 0, 3.06, 1.5, 0], 0.12);
      expect(driver.text).toContain('A file of that name is already there');

      await driver.keys('ctrl+z', 'ctrl+z', 'ctrl+z');
      expectNear(document.orbit.pose.eye, [5, -2, 6], 1e-9);
      expectNear(document.orbit.pose.up, [0, -1, 0], 1e-9);
    },
  );
});

test('place: a second file is added, copied, moved and coloured, and all are exported joined', () => {
  const folder = folderWith({ 'floor.ply': FLOOR, 'a lamp.ply': ply([splatAt([0, -0.5, 0], -2)]) });
  const size = { width: 1280, height: 720 };
  return drive({ files: [join(folder, 'floor.ply')], size, eye: [1, -2, -4] }, async (driver) => {
    const placeOf = (object) =>
      transformPoint(driver.document.project.objects[object].transform, [0, -0.5, 0]);
    await driver.press('Add a file…');
    await driver.type('Path', `"${join(folder, 'a lamp.ply')}"`);
    await driver.keys('ctrl+d');
    await driver.dragHandle('move X', [80, 30]);
    const [x, ...others] = placeOf(2);
    expect([x > 0.3, ...others]).toEqual([true, -0.5, 0]);
    await driver.dragHandle('turn Y', [40, 0]);
    await driver.dragHandle('scale', [68, -68], 'ctrl');
    const { turn, scale } = driver.document.project.objects[2].transform;
    expect([turn[0] < 0.99, turn[4], scale]).toEqual([true, 1, 2]);
    expectNear(placeOf(2), [x, -0.5, 0], 1e-9);
    await driver.keys('ctrl+z');
    await driver.type('Position Z', '0,5');
    await driver.type('Scale', '3');
    await driver.press('Stand it on…');
    await driver.click(...pixelOf(driver, [-0.5, -0.1, -0.5]));
    expectNear(placeOf(2), [-0.5, -0.1, -0.5], 0.1);
    await driver.keys('ctrl+z');
    await driver.type('exposure value', '-2.2');
    await driver.click(...pixelOf(driver, [-0.8, -0.16, -0.5]));
    await driver.press('saturation', 0);
    await driver.press('object 1');

    await driver.keys('k', 'k');
    for (const id of [
      'Film: Render',
      'Tool: Select',
      'Shape: Box',
      'Tool: Clean',
      'Crop box',
      'Find floaters',
      'Crop box',
      'Tool: Place',
      'Tool: Export',
    ]) {
      await driver.press(id);
      expectAllInSight(driver);
    }
    await driver.press('Export');
    const { scene } = await openScene(join(folder, 'floor-edited.ply'));
    const last = (array) => array.slice(-3);
    expect(scene.count).toBe(442);
    expectNear(vec3.add([], last(scene.positions), scene.origin), [x, -0.5, 0.5], 1e-5);
    expectNear(last(scene.scales), Array(3).fill(3 * Math.exp(-2)), 1e-5);
    expectNear([...last(scene.harmonics)].map(baseColourOf), [0.25, 0.25, 0.25], 1e-5);
    expectNear(scene.harmonics.slice(0, 3), Array(3).fill(scene.harmonics[0]), 1e-5);

    await driver.keys('ctrl+s', 'Return');
    await driver.press('Export as: SPZ');
    await driver.press('Copy convert command');
    await runCopiedCommand();
    expect((await openScene(join(folder, 'floor-edited.spz'))).scene.count).toBe(442);
  });
});

test('film: views and keys are kept, a path is previewed, and stills and films are rendered', () => {
  const folder = folderWith({ 'floor.ply': FLOOR });
  return drive({ files: [join(folder, 'floor.ply')] }, async (driver) => {
    const { document } = driver;
    const first = document.pose;
    await driver.keys('k');
    await driver.press('Film: Views');
    await driver.type('A name for this view', 'Door');
    await driver.drag([500, 300], [640, 300]);
    const second = document.pose;
    await driver.keys('k');
    await driver.type('Seconds', '0.5');
    await driver.press('Easing');
    await driver.press('Easing: Quad');
    await driver.press('Eased: At the start');
    await driver.type('Preview value', '0.25');
    // Two keys are joined by a straight line, and this easing has gone a quarter of it.
    expectNear(document.orbit.pose.eye, vec3.lerp([], first.eye, second.eye, 0.25), 1e-3);
    await driver.keys('space');
    expectNear(document.orbit.pose.eye, second.eye, 1e-9);
    await driver.press('Film: Views');
    await driver.press('view 0');
    expect([document.project.views[0].name, document.orbit.pose.eye]).toEqual(['Door', first.eye]);

    await driver.press('Film: Render');
    await driver.type('Pixels width', '97');
    await driver.type('Pixels height', '61');
    await driver.type('Frame rate', '8');
    await driver.press('Render');
    const framesOf = (name) =>
      execFileSync(
        'ffprobe',
        [
          ...'-v error -count_frames -show_entries stream=codec_name,nb_read_frames -of csv=p=0'.split(
            ' ',
          ),
          join(folder, name),
        ],
        { encoding: 'utf8' },
      ).trim();
    expect(framesOf('floor-path.mp4')).toBe('h264,4');
    await driver.press('Render: Still');
    await driver.press('Render');
    const { size, view } = document.shotAt({ width: 97, height: 61 });
    expect(
      psnr(
        await readImage(join(folder, 'floor-still.png')),
        drawReference(document.scene, size, view),
      ),
    ).toBeGreaterThan(50);

    await driver.press('Render: Turntable');
    await driver.press('Format: WebM');
    await driver.type('Seconds', '0.25');
    await driver.press('Render');
    expect(framesOf('floor-turntable.webm')).toBe('vp9,2');
    await driver.type('Seconds', '3000');
    const { find } = FFMPEG;
    FFMPEG.find = () => undefined;
    await driver.press('Render').finally(() => (FFMPEG.find = find));
    expect(driver.text).toMatch(/a film needs ffmpeg.*to get it/);
    const written = readdirSync(folder);
    const { x, y } = driver.viewer.hud.panes.find('Render').hit;
    await desktop.run('xdotool', ...driver.at(x + 9, y + 9), 'click', 1);
    await until(() => driver.workspace.saving.progress?.fraction > 0);
    await driver.press('Cancel');
    expect(readdirSync(folder)).toEqual(written);
  });
});
