import { UsageError } from '../../core/errors.ts';
import { quoted } from '../../core/text.ts';
import { drawMeshes } from '../../reference/meshes.ts';
import { posedIn } from '../../scene/mesh-assembly.ts';
import { clipOf, NO_ANIMATION } from '../../scene/mesh-choice.ts';
import { countShapes, countTriangles, type MeshScene } from '../../scene/mesh.ts';
import type { Kind } from './kind.ts';
import { placedBounds, placedDetails } from './spatial.ts';

const namesOf = (list: readonly { name: string }[]): string[] => list.map(({ name }) => name);

const ifAny = <T>(list: readonly T[]) => (list.length > 0 ? list : undefined);

/** A name in any case of letters, or else a place in the list, from 0. */
function chosen(noun: string, wanted: string | undefined, all: readonly string[]) {
  if (wanted === undefined || all.includes(wanted)) return wanted;
  const names = [...new Set(all)];
  const found =
    names.find((name) => name.toLowerCase() === wanted.toLowerCase()) ??
    (/^\d+$/.test(wanted) ? names.at(Number(wanted)) : undefined);
  if (found !== undefined) return found;
  const some =
    names.slice(0, 12).map(quoted).join(', ') +
    (names.length > 12 ? ' and more, which info lists' : '');
  throw new UsageError(`there is no ${noun} ${quoted(wanted)}; it has ${some || 'none'}`);
}

export const mesh: Kind<MeshScene> = {
  unit: 'triangle',
  count: countTriangles,
  bounds: placedBounds,
  details: (scene) => ({
    ...placedDetails(scene),
    lines: countShapes(scene, 'lines') || undefined,
    points: countShapes(scene, 'points') || undefined,
    animations: ifAny(namesOf(scene.animations)),
    variants: ifAny(namesOf(scene.variants)),
  }),
  animation(scene, view) {
    const { duration } = clipOf(scene, view);
    return { duration, differs: () => duration > 0 };
  },
  posed: posedIn,
  choose(scenes, { animation, variant }) {
    const all = (list: 'animations' | 'variants') => scenes.flatMap((each) => namesOf(each[list]));
    return {
      animation:
        animation === NO_ANIMATION ? animation : chosen('animation', animation, all('animations')),
      variant: chosen('variant', variant, all('variants')),
    };
  },
  modes: ['colour', 'depth'],
  tools: [],
  offers: (scene) => ({
    animation: ifAny(scene.animations) && [
      undefined,
      ...(scene.animations.length > 1 ? namesOf(scene.animations) : []),
      NO_ANIMATION,
    ],
    variant: ifAny(scene.variants) && [undefined, ...namesOf(scene.variants)],
    samples: true,
    pointSize: countShapes(scene, 'points') > 0 || undefined,
  }),
  obeys: ['blend', 'filter', 'addressing'],
  async load(context, parts) {
    const { loadMeshes } = await import('../../render/mesh/renderer.ts');
    return [await loadMeshes(context, parts)];
  },
  paint: drawMeshes,
};
