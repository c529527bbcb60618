// Plain JavaScript has no compiler to catch a slip, and to Vulkan a lost value is a legal zero.
// So `vitrail/vulkan` checks at run time what TypeScript checks for vitrail's own code.
import { whileChecking } from './codecs.ts';
import { deliverMessages } from './debug-callback.ts';
import * as constants from './generated/constants.ts';

const TAKES_FLOATS = /^vkCmdSet(LineWidth|DepthBias|DepthBounds)$/;

const isFraction = (value: unknown): boolean =>
  typeof value === 'number' && !Number.isInteger(value);

/** `command`, which now refuses a missing argument, an unknown member or a value of the wrong type. */
export function checked<Command extends (...args: never[]) => unknown>(command: Command): Command {
  const { name, length } = command;
  const call = (...args: never[]): unknown => {
    // As in C, pAllocator may be null. Any other extra argument has pushed the rest out of place.
    if (args.length < length || args.slice(length).some((each) => each !== null))
      throw new TypeError(`${name} takes ${length} arguments, and was given ${args.length}`);
    const lost = args.findIndex((each) => each === undefined || Number.isNaN(each));
    if (lost >= 0) throw new TypeError(`argument ${lost + 1} of ${name} is ${String(args[lost])}`);
    const broken = TAKES_FLOATS.test(name) ? -1 : args.findIndex(isFraction);
    if (broken >= 0)
      throw new TypeError(
        `argument ${broken + 1} of ${name} is ${String(args[broken])}, not a whole number`,
      );
    try {
      return whileChecking(() => command(...args));
    } catch (error) {
      if (error instanceof TypeError && !error.message.includes(name))
        error.message = `${name}: ${error.message}`;
      throw error;
    } finally {
      // The driver may crash in a later call, for the very mistake that the layer has just seen.
      deliverMessages();
    }
  };
  return Object.defineProperty(call, 'name', { value: name }) as Command;
}

function adviceFor(name: string): string {
  if (name.startsWith('VK_')) return '; leave out the VK_';
  if (name.startsWith('STRUCTURE_TYPE_')) return '; sType is filled in for you';
  return name === 'NULL_HANDLE' ? '; pass null, or leave the member out' : '';
}

/** Vulkan's constants, without their prefix. Reading one that does not exist throws. */
export const VK: typeof constants = new Proxy(
  { ...constants },
  {
    get(known, name) {
      // The runtime itself asks for `then`, `toJSON` and symbols.
      if (name in known || typeof name === 'symbol' || /^(?:then|toJSON|\W.*)$/.test(name))
        return Reflect.get(known, name) as unknown;
      throw new ReferenceError(`VK.${name} is not a constant of Vulkan 1.3${adviceFor(name)}`);
    },
  },
);
