import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { defaultView } from '../../app/core/view.ts';
import { createTarget } from '../../app/gpu/target.ts';
import { valuesFrom } from '../../app/labs/controls.ts';
import { drawLab } from '../../app/labs/draw-lab.ts';
import { layOut } from '../../app/labs/frame/layout.ts';
import { findLab, LABS } from '../../app/labs/labs.ts';
import { maxDifference } from '../support/draw.ts';
import { SIZE, valuesOf, withLab } from './support.ts';

function anyValue(control) {
  if (control.kind === 'choice') return fc.constantFrom(...control.options);
  if (control.kind === 'toggle') return fc.boolean();
  if (control.kind === 'colour') return fc.constantFrom('#000000', '#ffffff', '#12ab9c');
  const { min, max, step } = control;
  const between = fc.integer({ min: 0, max: Math.floor((max - min) / step) });
  return fc.oneof(
    fc.constantFrom(min, max),
    between.map((count) => min + count * step),
  );
}

describe.each(LABS.map((lab) => [lab.name, lab]))('%s', (name, lab) => {
  test('it starts with a wrong way beside a right way', () => {
    const verdicts = lab.panels(valuesOf(name), 0)[0].map(({ verdict }) => verdict);
    expect(verdicts).toEqual(expect.arrayContaining(['wrong', 'right']));
  });

  test('whatever its controls are set to, its numbers and vertices are finite', () => {
    const controls = Object.entries(lab.controls).map(([key, each]) => [key, anyValue(each)]);
    const property = fc.property(fc.record(Object.fromEntries(controls)), (values) => {
      const panels = layOut(lab, values, 1, SIZE);
      const texts = [
        ...lab.numbers(values).map((row) => row.text),
        ...panels.map((p) => p.panel.note),
      ];
      expect(texts.join()).not.toMatch(/NaN|Infinity/);
      for (const { vertices, uniforms = [] } of panels.flatMap(({ picture }) => picture.draws))
        expect(vertices.every(Number.isFinite) && uniforms.every(Number.isFinite)).toBe(true);
    });
    fc.assert(property, { numRuns: 12 });
  });
});

test('one loaded lab draws at any size, with frames in flight, as a fresh one does', async () => {
  const size = { width: 500, height: 333 };
  const fresh = await drawLab(findLab('easing'), valuesOf('easing'), { size, validate: true });
  await withLab('easing', async (_show, renderer) => {
    const { gpu, scope } = renderer;
    const sizes = [{ width: 1, height: 1 }, { width: 40, height: 700 }, size, size, size];
    const targets = sizes.map((each) => {
      const target = createTarget(gpu, scope, each, 1);
      renderer.render(defaultView([]), target);
      return target;
    });
    expect(maxDifference(renderer.capture(targets.at(-1))[0], fresh)).toBe(0);
  });
});

test('no shader uses 64-bit floats', () => {
  const [OP_TYPE_FLOAT, HEADER_WORDS] = [22, 5];
  const folder = new URL('../../dist/shaders/', import.meta.url);
  const widths = new Set();
  for (const path of readdirSync(folder, { recursive: true }).filter((p) => p.endsWith('.spv'))) {
    const words = new Uint32Array(new Uint8Array(readFileSync(new URL(path, folder))).buffer);
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16)
      if ((words[at] & 0xffff) === OP_TYPE_FLOAT) widths.add(words[at + 2]);
  }
  expect([...widths]).toEqual([32]);
});

describe('settings', () => {
  const read = (name, ...settings) => valuesFrom(findLab(name).controls, settings);

  test('each kind of control is read, and the last setting wins', () => {
    expect(read('blending', 'source=one', 'colour=FF8000', 'opacity=1', 'opacity=.25')).toEqual(
      valuesOf('blending', { source: 'ONE', colour: '#ff8000', opacity: 0.25 }),
    );
    expect(read('easing', 'plays=off').plays).toBe(false);
  });

  test.each([
    ['easing', 'plays', /name=value/],
    ['easing', 'constructor=1', /no control "constructor"; it has family, form/],
    ['easing', 't=', /t takes a number from 0 to 1/],
    ['easing', 't=1.5', /not "1.5"/],
    ['easing', 'plays=maybe', /on or off/],
    ['easing', 'form=sideways', /one of in, out, in-out/],
    ['barycentric', 'rows=2.5', /whole number/],
    ['blending', 'colour=red', /#rrggbb/],
  ])('%s refuses %s', (name, setting, cause) => {
    expect(() => read(name, setting)).toThrow(cause);
  });
});
