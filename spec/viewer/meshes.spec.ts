import { join } from 'node:path';
import { defaultView, State } from '../../app/core/view.ts';
import { readImage } from '../../app/formats/image.ts';
import { drawReference } from '../../app/project/reference.ts';
import { SamplePacer } from '../../app/viewer/view/sample-pacer.ts';
import { Fixture } from '../formats/gltf/fixture.ts';
import { psnr } from '../support/draw.ts';
import { fileWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { agreement, drive, PANEL, runCopiedCommand } from './support.ts';

function model() {
  const fixture = new Fixture();
  const mappings = [{ material: 0, variants: [0] }];
  fixture.mesh().extensions = { KHR_materials_variants: { mappings } };
  const slide = (name, seconds, x) => ({
    name,
    samplers: [
      {
        input: fixture.accessor([0, seconds], 1),
        output: fixture.accessor([x, 0, 0, x, 0.1, 0], 3),
      },
    ],
    channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
  });
  Object.assign(fixture.json, {
    animations: [slide('Near', 1, 0), slide('Far away', 3, 50)],
    materials: [
      { pbrMetallicRoughness: { baseColorFactor: [1, 0.6, 0.1, 1], roughnessFactor: 0.4 } },
    ],
    extensions: { KHR_materials_variants: { variants: [{ name: 'Gold' }] } },
  });
  return fileWith('model.glb', fixture.glb());
}

test('an animation and a variant are chosen, framed, drawn smooth at rest and copied', () =>
  drive({ files: [model()], seconds: 0 }, async (driver) => {
    const { document, workspace } = driver;
    await driver.press('Material variant: Gold');
    driver.isEverBusy = true;
    await driver.press('Animation: Far away');
    expect(document.timeline).toMatchObject({ duration: 3, isPlaying: true });
    expect(document.orbit.goal.target[0]).toBeGreaterThan(50);
    await driver.press('Pause');
    driver.isEverBusy = false;
    expect(document.view).toMatchObject({ animation: 'Far away', variant: 'Gold' });
    expect(await agreement(driver)).toBeGreaterThan(52);

    await driver.press('Copy as command');
    const copied = await readImage(join(await runCopiedCommand(), 'view.png'));
    const expected = drawReference(document.scene, copied, document.viewAt(workspace.viewport));
    expect(psnr(copied, expected)).toBeGreaterThan(52);
  }));

test('samples are given up only in motion, after two slow frames of the same document', () => {
  const [pacer, view] = [new SamplePacer(), defaultView([])];
  const samplesAfter = (milliseconds) => {
    pacer.took(milliseconds);
    return pacer.viewFor(view, true, true).samples;
  };
  pacer.viewFor(view, true, true);
  expect([900, 10, 80, 80].map(samplesAfter)).toEqual([4, 4, 4, 1]);
  expect(pacer.viewFor(view, true, false).samples).toBe(4);
  expect(pacer.viewFor(defaultView([]), true, true).samples).toBe(4);
});

test('a mesh keeps "only what is visible" from the splats behind it', () => {
  const fixture = new Fixture();
  fixture.mesh([0, -9, 0, 0, 9, 0, 9, 0, 0]).material = 0;
  fixture.json.materials = [{ doubleSided: true }];
  // Behind it, on it, before it, and beside it.
  const places = [
    { x: 0.3, z: 1 },
    { x: 0.6, z: 0 },
    { x: 0.8, z: -1 },
    { x: -0.5, z: 1 },
  ];
  const small = { opacity: 4, scale_0: -4, scale_1: -4, scale_2: -4 };
  const files = [
    fileWith('a.ply', ply(places.map((at) => splatRow({ ...at, y: 0, ...small })))),
    fileWith('wall.glb', fixture.glb()),
  ];
  return drive({ files, eye: [0, 0, -5], target: [0, 0, 0] }, async (driver) => {
    const sweep = async () => {
      await driver.drag([PANEL + 20, 200], [PANEL + 460, 360]);
      return [...driver.document.project.objects[0].states].map((each) => each === State.SELECTED);
    };
    await driver.keys('r');
    expect(await sweep()).toEqual([false, true, true, true]);
    await driver.press('Depth: All the way through');
    expect(await sweep()).toEqual([true, true, true, true]);
  });
});
