// A scene builds a shader with each of its switches in only one position. This builds the other.
import * as vulkan from '../../dist/native/vulkan.js';
import { interfaceOf, SHADER_PATHS } from './spirv-cross.js';

const switches = new Map(
  SHADER_PATHS.map((path) => [
    path,
    interfaceOf(path).specialization_constants.filter(({ type }) => type === 'bool'),
  ]),
);

export const SWITCH_COUNT = [...switches.values()].flat().length;

const valuesIn = ({ pSpecializationInfo: { pMapEntries = [], pData } = {} }) =>
  new Map(
    pMapEntries.map(({ constantID, offset }) => [
      constantID,
      Buffer.from(pData).readUint32LE(offset),
    ]),
  );

function withConstant(stage, id, value) {
  const values = valuesIn(stage).set(id, value);
  const pSpecializationInfo = {
    pMapEntries: [...values.keys()].map((constantID, i) => ({
      constantID,
      offset: 4 * i,
      size: 4,
    })),
    pData: new Uint8Array(Uint32Array.from(values.values()).buffer),
  };
  return { ...stage, pSpecializationInfo };
}

/**
 * After `info` has been built by the call `name`: builds it again for each switch of its shader at
 * `path` that has never been the other way. `seen` holds the positions that have been built.
 */
export function buildOtherPositions({ name, args: { device } }, info, stage, path, seen) {
  const values = valuesIn(stage);
  const own = switches
    .get(path)
    .map(({ id, default_value }) => [id, values.get(id) ?? +default_value]);
  for (const [id, value] of own) seen.add(`${path} ${id} ${value}`);
  for (const [id, value] of own) {
    if (seen.has(`${path} ${id} ${1 - value}`)) continue;
    const flip = (each) => withConstant(each, id, 1 - value);
    const changed = info.stage ? { stage: flip(info.stage) } : { pStages: info.pStages.map(flip) };
    vulkan.vkDestroyPipeline(device, vulkan[name](device, null, [{ ...info, ...changed }])[0]);
  }
}
