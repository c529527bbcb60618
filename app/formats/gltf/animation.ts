import { FileError } from '../../core/errors.ts';
import { clipWith } from '../../scene/mesh-assembly.ts';
import { NO_ANIMATION } from '../../scene/mesh-choice.ts';
import type { Channel, Clip } from '../../scene/mesh.ts';
import type { Asset } from './asset.ts';
import { item } from './container.ts';
import { distinctNames } from './names.ts';
import type { NodeTree } from './nodes.ts';
import type { Animation } from './schema.ts';

const PROPERTIES = new Map<string, Channel['property']>([
  ['translation', 'translation'],
  ['rotation', 'rotation'],
  ['scale', 'scale'],
  ['weights', 'morphWeights'],
]);

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;

function timesOf({ accessors }: Asset, index: number): Float32Array {
  const times = accessors.finiteFloats(index, 1);
  const rises = () => times.every((time, key) => key === 0 || time >= times[key - 1]);
  if (accessors.once(`rises ${index}`, rises)) return times;
  throw new FileError(`the times in accessor ${index} are not in order`);
}

function channelsOf(asset: Asset, tree: NodeTree, { channels, samplers }: Animation): Channel[] {
  return channels.flatMap(({ sampler, target }) => {
    const property = PROPERTIES.get(target.path);
    if (!property || target.node === undefined) return [];
    const node = item(tree.places, target.node, 'node');
    const width = tree.nodes[node][property].length;
    const { input, output, interpolation } = item(samplers, sampler, 'animation sampler');
    const times = timesOf(asset, input);
    if (width === 0 || times.length === 0) return [];

    const count = times.length * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    // Morph weights are stored as one long list of scalars.
    const values =
      property === 'morphWeights'
        ? asset.accessors.finiteFloats(output, 1, count * width)
        : asset.accessors.finiteFloats(output, width, count);
    return { node, property, interpolation: INTERPOLATIONS[interpolation], times, values };
  });
}

/**
 * Some files have an animation for each object, meant to play together. Others have alternatives,
 * such as a walk and a run. By default each plays, unless an earlier one moves the same things.
 */
function playedTogether(animations: readonly Clip[]): Channel[] {
  const playing = new Map<string, Channel>();
  const keyOf = ({ node, property }: Channel): string => `${node} ${property}`;
  for (const { channels } of animations) {
    if (channels.some((channel) => playing.has(keyOf(channel)))) continue;
    for (const channel of channels) playing.set(keyOf(channel), channel);
  }
  return [...playing.values()];
}

export function readAnimations(asset: Asset, tree: NodeTree) {
  const names = distinctNames(asset.json.animations, [NO_ANIMATION]);
  const animations = asset.json.animations
    .map((each, index) => ({ name: names[index], ...clipWith(channelsOf(asset, tree, each)) }))
    .filter(({ channels }) => channels.length > 0);
  return { animations, channels: playedTogether(animations) };
}
