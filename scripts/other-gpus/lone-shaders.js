// Makes a pipeline for a shader that no scene reached, from only what the shaders declare.
import { dirname } from 'node:path';
import { withScope } from '../../dist/core/scope.js';
import { layoutOf } from '../../dist/gpu/descriptors.js';
import { computePipeline, graphicsPipeline, OPAQUE } from '../../dist/gpu/pipeline.js';
import { VK } from '../../dist/native/vulkan.js';
import { startDevice } from '../../dist/stages/start-device.js';
import { interfaceOf, SHADER_PATHS } from './spirv-cross.js';

const shaders = await Promise.all(
  SHADER_PATHS.map(async (path) => ({
    ...(await import(`../../dist/gpu/generated/${path}.js`)),
    ...interfaceOf(path),
  })),
);
const ofStage = (ending) => shaders.filter(({ path }) => path.endsWith(ending));

const feeds = (vertex, fragment) =>
  fragment.inputs.every((input) =>
    vertex.outputs.some(({ location, type }) => location === input.location && type === input.type),
  );

function shareLayout(gpu, pair) {
  try {
    return Boolean(layoutOf(gpu, ...pair));
  } catch {
    return false;
  }
}

/** The best pair is in one folder, and leaves the fewest outputs unread. */
function pairWith(gpu, shader) {
  const cost = ([vertex, fragment]) =>
    100 * (dirname(vertex.path) !== dirname(fragment.path)) +
    vertex.outputs.length -
    fragment.inputs.length;
  const pair = ofStage('.vert')
    .flatMap((vertex) => ofStage('.frag').map((fragment) => [vertex, fragment]))
    .filter((each) => each.includes(shader) && feeds(...each))
    .sort((a, b) => cost(a) - cost(b))
    .find((each) => shareLayout(gpu, each));
  if (!pair) throw new Error(`no shader fits ${shader.path}; have scenes.js draw with it`);
  return pair;
}

const NUMBERS = { u: 'UINT', i: 'SINT' };

/** Any format of the right kind of number can feed an input, and a matrix is an input a column. */
const vertexInputOf = ({ inputs }) => ({
  pVertexBindingDescriptions: [{ binding: 0, stride: 16 }],
  pVertexAttributeDescriptions: inputs.flatMap(({ location, type }) =>
    Array.from({ length: /^mat(\d)/.exec(type)?.[1] ?? 1 }, (_, column) => ({
      location: location + column,
      format: VK[`FORMAT_R32G32B32A32_${NUMBERS[type[0]] ?? 'SFLOAT'}`],
    })),
  ),
});

const PASS = { colour: VK.FORMAT_R16G16B16A16_SFLOAT, depth: VK.FORMAT_D32_SFLOAT, viewMask: 1 };

function build(gpu, shader) {
  if (shader.path.endsWith('.comp')) return computePipeline(gpu, { shader });
  const [vertex, fragment] = pairWith(gpu, shader);
  const vertexInput = vertexInputOf(vertex);
  return graphicsPipeline(gpu, { vertex, fragment, vertexInput, pass: PASS, blend: OPAQUE });
}

/** The layer is off, since it would judge these guesses and not vitrail. */
export const buildAlone = (paths) =>
  withScope('lone shaders', (scope) => {
    const { gpu } = startDevice(scope, {});
    for (const shader of shaders) if (paths.includes(shader.path)) build(gpu, shader);
  });
