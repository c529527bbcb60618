import { FileError } from '../../core/errors.ts';
import { quoted } from '../../core/text.ts';
import type { Channel } from '../../scene/mesh.ts';
import type { Asset } from './asset.ts';
import { item } from './container.ts';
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
 * such as a walk and a run. So each plays unless an earlier one moves any of the same things.
 */
export function readChannels(asset: Asset, tree: NodeTree): Channel[] {
  const playing = new Map<string, Channel>();
  const keyOf = ({ node, property }: Channel): string => `${node} ${property}`;
  const left: string[] = [];
  asset.json.animations.forEach((animation, index) => {
    const channels = channelsOf(asset, tree, animation);
    if (channels.some((channel) => playing.has(keyOf(channel)))) {
      left.push(animation.name ? quoted(animation.name) : `number ${index}`);
    } else for (const channel of channels) playing.set(keyOf(channel), channel);
  });
  if (left.length > 0) {
    const names = left.slice(0, 5).join(', ') + (left.length > 5 ? ' and more' : '');
    asset.reading.notes.add(`animations that clash with an earlier one are not played: ${names}`);
  }
  return [...playing.values()];
}
