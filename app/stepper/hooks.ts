// Ways to change a call on its way to the layer.
import type { CallHook } from '../native/vulkan.ts';

/** Changes some members of one argument of every call to `command`. */
export const changing =
  <Info>(command: string, argument: string, changes: (info: Info) => Partial<Info>): CallHook =>
  ({ name, args }, proceed) => {
    const changed = (info: Info): Info => ({ ...info, ...changes(info) });
    const given = args[argument];
    if (name === command)
      args[argument] = Array.isArray(given) ? given.map(changed) : changed(given as Info);
    return proceed();
  };

export const dropping =
  (command: string): CallHook =>
  ({ name }, proceed) =>
    name === command ? undefined : proceed();
