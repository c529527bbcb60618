// Writes a function for each command: inputs are arguments, the output is the return value.
import { isStruct, type Model, type Shape } from './model.ts';
import type { Command, Declaration } from './registry.ts';

/** What one C parameter adds to the TypeScript function. */
interface Binding {
  ffi: string;
  argument: string;
  parameter?: { name: string; type: string };
}

/** The last parameter, when the driver writes to it. */
export const outputOf = ({ parameters }: Command): Declaration | undefined =>
  parameters.findLast(isWritten);

/** For OpenXR, the parameters that it writes to besides its output and the count of that. */
const extraOutputsOf = (command: Command): Declaration[] =>
  command.name.startsWith('xr')
    ? command.parameters.filter(
        (each) => isWritten(each) && each !== outputOf(command) && each !== counterOf(command),
      )
    : [];

/** Where the driver says how many values there are. OpenXR's follows the room that there is for them. */
function counterOf(command: Command): Declaration | undefined {
  const { parameters } = command;
  const at = parameters.findIndex(({ name }) => name === outputOf(command)?.countedBy);
  const counter = parameters[parameters[at]?.name.endsWith('CapacityInput') ? at + 1 : at];
  return counter?.pointers ? counter : undefined;
}

const isWritten = (each: Declaration): boolean =>
  each.pointers > 0 && !each.isConst && !isRawData(each);

/** Memory of the caller's, which is passed as it is. A count that is a pointer is the driver's. */
const isRawData = ({ type, pointers, countedBy = '' }: Declaration): boolean =>
  type === 'void' && pointers === 1 && !/^p[A-Z]/.test(countedBy);

function bindInput(model: Model, command: Command, input: Declaration): Binding {
  const { name, pointers, countedBy, fixedLength } = input;
  if (name === 'pAllocator') return { ffi: 'uintptr_t', argument: '0' };
  if (isRawData(input)) {
    return { ffi: 'void *', argument: name, parameter: { name, type: 'ArrayBufferView' } };
  }

  const { typescript, ffi, codec } = model.shapeOfDeclaration(input);
  if (fixedLength) {
    const argument = `c.store(${codec}, ${name})`;
    return { ffi: 'uintptr_t', argument, parameter: { name, type: typescript } };
  }
  const array = command.parameters.find((each) => each.countedBy === name);
  if (array)
    return { ffi, argument: `${array.name}.${isRawData(array) ? 'byteLength' : 'length'}` };

  const isHandle = model.registry.types.get(input.type)?.category === 'handle';
  const nullable = input.optional && !countedBy && (isHandle || pointers > 0);
  const parameter = { name, type: nullable ? `${typescript} | null` : typescript };
  if (input.type.endsWith('Bool32')) return { ffi, parameter, argument: `Number(${name})` };
  if (!pointers) return { ffi, parameter, argument: nullable ? `${name} ?? 0n` : name };

  const element = input.type === 'char' ? '' : model.shapeOf(input.type).codec;
  const store = !element
    ? `c.storeString(${name})`
    : `c.${countedBy ? 'storeArray' : 'store'}(${element}, ${name})`;
  return { ffi, parameter, argument: nullable ? `${name} === null ? 0 : ${store}` : store };
}

/** An expression for how many values a call writes, when its inputs say so. */
function outputCount(model: Model, command: Command, { countedBy }: Declaration): string {
  const [owner, member] = (countedBy ?? '').split('->');
  if (!member) return `${command.parameters.find((each) => each.countedBy === owner)?.name}.length`;
  const ownerType = command.parameters.find((each) => each.name === owner)?.type ?? '';
  const struct = model.registry.types.get(ownerType);
  const array = isStruct(struct) && struct.members.find((each) => each.countedBy === member);
  return array ? `${owner}.${array.name}.length` : `${owner}.${member} ?? 0`;
}

const shapeWritten = (model: Model, { type }: Declaration): Shape =>
  model.shapeOf(type === 'void' ? 'uint64_t' : type);

/** A struct comes back with every member, but an event is only one of its kinds. */
function typeWritten(model: Model, output: Declaration): string {
  const { typescript } = shapeWritten(model, output);
  if (output.type === 'XrEventDataBuffer') return `Partial<c.Filled<${typescript}>>`;
  return isStruct(model.registry.types.get(output.type)) ? `c.Filled<${typescript}>` : typescript;
}

function emitCommand(model: Model, command: Command): string {
  const { name } = command;
  const output = outputOf(command);
  const counter = counterOf(command);
  const extras = extraOutputsOf(command);
  const bindings = command.parameters.map((each): Binding => {
    if ([output, counter, ...extras].includes(each))
      return { ffi: 'uintptr_t', argument: each.name };
    if (counter && each.name === output?.countedBy)
      return { ffi: 'uint32_t', argument: `c.load(c.uint32, ${counter.name})` };
    return bindInput(model, command, each);
  });
  const parameters = bindings.flatMap((each) => each.parameter ?? []);

  const hasResult = command.returns.endsWith('Result');
  // The loader exports core and window-system commands. Others are looked up on a handle.
  const isExported = !command.extension?.startsWith('VK_EXT');
  let owner: Pick<Declaration, 'type' | 'name'> = command.parameters[0];
  // A command buffer or queue cannot be asked, so its device is one more argument, after C's own.
  if (!isExported && ['VkCommandBuffer', 'VkQueue'].includes(owner.type)) {
    owner = { type: 'VkDevice', name: 'device' };
    parameters.push({ name: 'device', type: 'T.VkDevice' });
  }
  const entry = isExported
    ? `exported(${name}Signature)`
    : `lookUpOn${owner.type.slice('Vk'.length)}(${name}Signature, ${owner.name})`;
  const rawCall = `${entry}(${bindings.map((each) => each.argument).join(', ')})`;
  const call = hasResult ? `check('${name}', ${rawCall})` : rawCall;

  let returns = hasResult ? `T.${command.returns}` : 'void';
  let body = hasResult ? `return ${call};` : `${call};`;
  const returnsAddress = !hasResult && command.returns !== 'void';
  if (returnsAddress) [returns, body] = ['bigint', `return BigInt(${call} as number | bigint);`];
  if (output?.type === 'void' && counter) {
    returns = 'Uint8Array';
    body = `return enumerateBytes((${counter.name}, ${output.name}) => ${call});`;
  } else if (output) {
    const { codec } = shapeWritten(model, output);
    returns = typeWritten(model, output);
    if (counter) {
      returns += '[]';
      body = `return enumerate(${codec}, (${counter.name}, ${output.name}) => ${call});`;
    } else if (output.countedBy) {
      returns += '[]';
      body = `const count = ${outputCount(model, command, output)};
        const ${output.name} = c.reserve(${codec}, count);
        ${call};
        return c.loadArray(${codec}, ${output.name}, count);`;
    } else {
      const reserve = `const ${output.name} = c.reserve(${codec}, 1);`;
      const value = `c.load(${codec}, ${output.name})`;
      body = `${reserve} ${call}; return ${value};`;
      if (command.successCodes.length > 1) {
        returns = `{ result: T.${command.returns}; value: ${returns} }`;
        body = `${reserve} const result = ${call}; return { result, value: ${value} };`;
      }
    }
  }
  if (output && extras.length > 0) {
    const each = (text: (name: string, codec: string, type: string) => string): string =>
      extras
        .map((extra) =>
          text(extra.name, shapeWritten(model, extra).codec, typeWritten(model, extra)),
        )
        .join('');
    returns = `{ ${output.name}: ${returns}; ${each((name, _, type) => `${name}: ${type};`)} }`;
    const loads = each((name, codec) => `, ${name}: c.load(${codec}, ${name})`);
    body =
      each((name, codec) => `const ${name} = c.reserve(${codec}, 1);`) +
      body.replace(/return (.*);$/s, `return { ${output.name}: $1${loads} };`);
  }

  const ffiTypes = bindings.map((each) => `'${each.ffi}'`).join(', ');
  return `const ${name}Signature = signature('${name}', '${hasResult ? 'int32_t' : returnsAddress ? 'uint64_t' : 'void'}', [${ffiTypes}]);
    export function ${name}(${parameters.map((each) => `${each.name}: ${each.type}`).join(', ')}): ${returns} {
      if (isTraced()) return trace(${name}, { ${parameters.map((each) => each.name).join(', ')} });
      c.resetArena();
      ${body}
    }`;
}

/** Each API has its own way to find a command, and its own errors. */
const IMPORTS: Record<string, string> = {
  vulkan: `import { check, enumerate, enumerateBytes, isTraced, trace } from '../calls.ts';
    import * as c from '../codecs.ts';
    import { exported, lookUpOnDevice, lookUpOnInstance, signature } from '../loader.ts';`,
  openxr: `import { enumerate, isTraced, trace } from '../../calls.ts';
    import * as c from '../../codecs.ts';
    import { signature } from '../../loader.ts';
    import { check } from '../../openxr/errors.ts';
    import { exported } from '../../openxr/loader.ts';`,
};

export function emitCommands(model: Model, commands: readonly Command[]): string {
  return `${IMPORTS[model.registry.api.name]}
    import * as S from './structs.ts';
    import type * as T from './types.ts';

    ${commands.map((command) => emitCommand(model, command)).join('\n\n')}`;
}

/** The same commands for other people's programs, which may have no compiler to check them. */
export const emitChecked = (commands: readonly Command[]): string =>
  `import { checked } from '../checks.ts';
  import * as commands from './commands.ts';

  ${commands.map(({ name }) => `export const ${name} = checked(commands.${name});`).join('\n')}`;
