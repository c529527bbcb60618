import { lookAt, project } from '../../app/core/camera.ts';
import { openTogether } from '../../app/formats/open-together.ts';
import { duplicating, levelling, scalingTo } from '../../app/project/commands.ts';
import { transformPoint } from '../../app/scene/transform.ts';
import { Document } from '../../app/viewer/document.ts';
import { TaskSlot } from '../../app/viewer/tasks.ts';
import { expectNear } from '../support/draw.ts';
import { fileWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';

const size = { width: 400, height: 300 };
const opened = async () =>
  new Document(
    await openTogether([fileWith('a.ply', ply([0, 1].map((x) => splatRow({ x }))))]),
    {},
    size,
  );

test("a photograph's camera sees the same after its scan is levelled and scaled", async () => {
  const document = await opened();
  const camera = lookAt(
    { eye: [1, -2, -3], target: [0, 0, 0], up: [0, -1, 0], fov: 40 },
    size,
    0.1,
  );
  document.stored = { cameras: [{ camera, size }] };
  document.move(levelling(document.project, [0.6, -0.8, 0], [3, 0, 0]), size);
  document.move(scalingTo(document.project, [0, 0, 0], [1, 0, 0], 7), size);
  document.lookThrough(0);
  const moved = transformPoint(document.project.objects[0].transform, [1, 0, 0]);
  const [x, y] = project(document.viewAt(size).cameras[0], size, moved);
  expectNear([x, y], project(camera, size, [1, 0, 0]).slice(0, 2), 1e-6);
});

test('an edit that ends during a drag is a step of its own, and the device keeps its own objects', async () => {
  const document = await opened();
  const first = document.project;
  document.changeCut({ minOpacity: 0.1 });
  document.run(duplicating(document.project, 0));
  for (const minOpacity of [0.2, 0.3]) document.changeCut({ minOpacity }, false);
  expect([document.view.objects.length, document.shotAt(size).view.objects.length]).toEqual([1, 1]);
  for (let step = 0; step < 3; step++) document.retrace('undo', size);
  expect([document.project, document.canUndo, document.work.isUnsaved]).toEqual([
    first,
    false,
    false,
  ]);
});

test('saving a view does not draw the scene again', async () => {
  const document = await opened();
  const { version, pose } = document;
  document.run({ type: 'views', views: [{ name: 'Gate', pose }] });
  expect([document.version, document.work.isUnsaved]).toEqual([version, true]);
});

test('edits wait their turn, and one that fails takes those behind it along', async () => {
  const log = [];
  const slot = new TaskSlot(
    () => {},
    ({ message }) => log.push(message),
  );
  slot.queue('', () => new Promise(setImmediate).then(() => log.push('select')));
  slot.queue('', () => log.push('delete'));
  slot.queue('', () => Promise.reject(new Error('no room')));
  slot.queue('', () => log.push('delete the wrong thing'));
  await slot.settled;
  slot.queue('', () => log.push('undo'));
  await slot.settled;
  expect(log).toEqual(['select', 'delete', 'no room', 'undo']);
});
