// The layer sees only Vulkan's objects. A driver can leak too, and only C's allocator knows of that.
import koffi from 'koffi';
import { openScene } from '../../app/formats/open.ts';
import { LayerBench } from '../../app/headless/layer-bench.ts';
import { settleLayers, sightOf } from '../../app/headless/layer-check.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { Comparer } from '../../app/render/layers/comparer.ts';
import { COMPARE_MODES } from '../../app/render/layers/comparison.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { composeShot } from '../../app/project/shot.ts';
import { modesFor } from '../../app/project/kinds/kinds.ts';
import { everyTestNeeds, isLinux } from '../support/needs.js';
import { randomSplats } from '../support/splats.ts';

everyTestNeeds('Linux');

const totals = koffi.struct({ fields: koffi.array('size_t', 10) });
const mallinfo2 = isLinux && koffi.load('libc.so.6').func('mallinfo2', totals, []);

function allocated() {
  const [, , , , mapped, , , inHeaps] = mallinfo2().fields;
  return Number(mapped) + Number(inHeaps);
}

/** In bytes. It is a median, since the collector and the layer's tables take steps of their own. */
function medianGrowth(drawFrame) {
  const steps = Array.from({ length: 15 }, () => {
    const before = allocated();
    drawFrame();
    return allocated() - before;
  });
  return steps.sort((a, b) => a - b)[7];
}

/** V8's compiler can take memory for a whole run of frames. A leak goes on after it. */
function growthAFrame(drawFrame) {
  let least = Infinity;
  for (let run = 0; run < 4 && least >= MOST; run++) least = medianGrowth(drawFrame);
  return least;
}

/** A shader that is compiled afresh leaves several times this behind. */
const MOST = 16_000;

test('the measure sees a leak', () => {
  const libc = koffi.load('libc.so.6');
  const [malloc, free] = ['void *malloc(size_t)', 'void free(void *)'].map((each) =>
    libc.func(each),
  );
  const blocks = [];
  expect(growthAFrame(() => blocks.push(malloc(2 * MOST)))).toBeGreaterThan(MOST);
  blocks.forEach((block) => free(block));
});

const demo = async (name) => (await openScene(`demo:${name}`)).scene;
const splats = randomSplats(50, { degree: 3 });
const map = await demo('tiles');
const size = { width: 32, height: 32 };

describe.each([1, 3])('in %i views', (views) => {
  test.each([
    ['splats by tiles', splats, {}],
    ['splats by blending', splats, { splatPath: 'blend', sortOn: 'device' }],
    ['points and splats', combineScenes([{ ...splats, kind: 'points' }, splats]), {}],
    ['a mesh', demo('mesh'), {}],
    ['a map', map, { region: { x: 0, y: 0, ...size } }],
    [
      'a map with a blend mode',
      { ...map, layers: map.layers.map((layer) => ({ ...layer, blendMode: 'screen' })) },
      { region: { x: 0, y: 0, ...size } },
    ],
  ])('frames of %s leave nothing behind', async (_, given, options) => {
    const scene = await given;
    const shot = composeShot(scene, { ...options, size });
    const { view } = sightOf(shot, settleLayers(shot, { views, cant: 2 }).rig);
    await withRenderer(
      scene,
      { size, layers: views },
      { ...options, validate: true },
      (renderer) => {
        for (const mode of modesFor(scene))
          expect(growthAFrame(() => renderer.render({ ...view, mode }).wait())).toBeLessThan(MOST);
      },
    );
  });
});

test('nor does any comparison', () =>
  withRenderer(splats, { size, layers: 2 }, { validate: true }, (renderer) => {
    const shot = composeShot(splats, { size });
    const bench = new LayerBench(renderer, renderer.scope);
    const comparer = new Comparer(renderer.gpu, renderer.scope);
    for (const compare of COMPARE_MODES) {
      const { rig, comparison } = settleLayers(shot, { compare });
      const sight = sightOf(shot, rig);
      bench.renderFor(comparison, sight);
      const drawFrame = () =>
        renderer
          .submit((frame) =>
            comparer.draw(frame, comparison, bench.sourcesFor(comparison, sight), 0),
          )
          .wait();
      expect(growthAFrame(drawFrame)).toBeLessThan(MOST);
    }
  }));
