// Arguments are written to one arena, which every call reuses: neither Vulkan nor OpenXR keeps a
// pointer past the call that it was passed to.
import { addressOf } from '../ffi.ts';

export const arena = new ArrayBuffer(2 ** 20);
export const data = new DataView(arena);
export const octets = new Uint8Array(arena);
export const base = addressOf(arena);
let used = 0;

/** Copies what the driver wrote through a struct's pointers into the caller's objects. */
export const copiesBack: (() => void)[] = [];

export function resetArena(): void {
  used = 0;
  if (copiesBack.length > 0) copiesBack.length = 0;
}

export function copyBack(): void {
  while (copiesBack.length > 0) copiesBack.pop()?.();
}

/** Zeroed space for one call. Returns an offset into the arena. */
export function allocate(bytes: number): number {
  const at = used;
  used += (bytes + 7) & ~7;
  if (used > arena.byteLength) throw new Error("a native call's arguments overflow the arena");
  octets.fill(0, at, used);
  return at;
}
