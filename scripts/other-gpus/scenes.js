// Runs vitrail's renderers in each way that asks for other pipelines.
import { withScope } from '../../dist/core/scope.js';
import { defaultView } from '../../dist/core/view.js';
import { DEMOS } from '../../dist/demos/demos.js';
import { Uses } from '../../dist/gpu/barriers.js';
import { checkLayers, settleLayers, sightOf } from '../../dist/headless/layer-check.js';
import { withRenderer } from '../../dist/headless/picture.js';
import { withLoaded } from '../../dist/headless/session.js';
import { initialValues } from '../../dist/labs/controls.js';
import { labLoader } from '../../dist/labs/frame/renderer.js';
import { LABS } from '../../dist/labs/labs.js';
import { VK } from '../../dist/native/vulkan.js';
import { modesFor } from '../../dist/project/kinds/kinds.js';
import { composeShot } from '../../dist/project/shot.js';
import { COMPARE_MODES } from '../../dist/render/layers/comparison.js';
import { withGrid } from '../../dist/render/grid/grid.js';
import { combineScenes } from '../../dist/scene/group.js';
import { DepthOutput } from '../../dist/xr/depth-output.js';

const size = { width: 64, height: 64 };
const validate = true;

const demos = new Map();
for (const [name, make] of DEMOS) demos.set(name, await make());
const [splats, map, mesh, triangle] = ['splats', 'tiles', 'mesh', 'triangle'].map((name) =>
  demos.get(`demo:${name}`),
);
const points = { ...splats, kind: 'points' };

const SCENES = [
  ...[...demos.values(), points].map((scene) => [scene]),
  [splats, { splatPath: 'tiles' }],
  [splats, { sortOn: 'host' }],
  [combineScenes([mesh, points, splats])],
  [{ ...map, layers: map.layers.map((layer) => ({ ...layer, blendMode: 'screen' })) }],
];

function drawEveryMode(scene, options, views) {
  const shot = composeShot(scene, { size });
  const { view } = sightOf(shot, settleLayers(shot, { views }).rig);
  return withRenderer(scene, { size, layers: views }, { ...options, validate }, (renderer) => {
    for (const mode of modesFor(scene)) {
      renderer.render({ ...view, mode });
      renderer.capture();
    }
  });
}

function drawLabs() {
  return withLoaded(
    () => Promise.resolve({}),
    { size: { width: 640, height: 360 } },
    { validate },
    async (renderer) => {
      for (const lab of LABS) {
        await renderer.load(labLoader(lab, () => initialValues(lab.controls)));
        renderer.render(defaultView([]));
      }
    },
  );
}

/** Slices by tiles, the window's grid, and the depths that a headset is given. */
function drawExtras() {
  const sliced = { validate, splatPath: 'tiles', sliceSize: splats.count / 2 };
  return withRenderer(splats, { size }, sliced, (renderer) => {
    const axes = [
      [1, 0, 0],
      [0, 0, 1],
    ];
    const gridded = withGrid(renderer.drawable, { point: [0, 1, 0], axes, focus: [0, 0, 0] });
    renderer.render(composeShot(splats, { size }).view, renderer.target, gridded);
    const images = { label: 'depths', handles: [], size, layers: 2, use: Uses.depthAttachment };
    return withScope(
      'headset',
      (scope) => new DepthOutput(renderer.gpu, scope, { ...images, format: VK.FORMAT_D32_SFLOAT }),
    );
  });
}

export async function drawEverything() {
  for (const [scene, options] of SCENES)
    for (const views of [1, 2]) await drawEveryMode(scene, options, views);
  for (const compare of COMPARE_MODES)
    await checkLayers(triangle, composeShot(triangle, { size }), { compare, validate });
  await drawExtras();
  await drawLabs();
}
