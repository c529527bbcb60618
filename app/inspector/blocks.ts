// Turns the bytes of a push-constant or uniform block back into the shader's own members.
import { readFileSync } from 'node:fs';
import type { Shader } from '../gpu/shaders.ts';
import type { Described } from '../native/describe-call.ts';

/** As scripts/shaders/reflect.js gives it. */
export type BlockType = { readonly bytes: number } & (
  | { readonly scalar: 'float' | 'int' | 'uint'; readonly length: number }
  | { readonly members: readonly { name: string; offset: number; type: BlockType }[] }
  | {
      readonly element: BlockType;
      readonly count: number;
      readonly stride: number;
      readonly isMatrix: boolean;
    }
);

export interface ShaderLayout extends Pick<Shader, 'bindings' | 'constants'> {
  readonly pushConstants?: BlockType;
  /** By binding. */
  readonly uniforms: Partial<Record<number, BlockType>>;
}

let layouts: Partial<Record<string, ShaderLayout>> | undefined;

/** `path` is under native-shaders/, and is also the debug name of the shader's module. */
export function layoutOfShader(path: string): ShaderLayout | undefined {
  const built = new URL('../../dist/shaders/layouts.json', import.meta.url);
  layouts ??= JSON.parse(readFileSync(built, 'utf8')) as Record<string, ShaderLayout>;
  return layouts[path];
}

/** The fewest digits that give this float back, so that 0.1 is not 0.10000000149. */
function shortest(value: number): number | string {
  if (!Number.isFinite(value)) return String(value);
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
}

/** A matrix is a list of its columns. An array of structs or matrices ends at its last that is not all zero. */
export function decodeBlock(type: BlockType, data: DataView, at = 0): Described {
  if ('members' in type) {
    return Object.fromEntries(
      type.members.map(({ name, offset, type: own }) => [
        name,
        decodeBlock(own, data, at + offset),
      ]),
    );
  }
  if ('element' in type) {
    const { element, stride, isMatrix } = type;
    const isBlank = (index: number): boolean =>
      new Uint8Array(data.buffer, data.byteOffset + at + index * stride, element.bytes).every(
        (byte) => byte === 0,
      );
    let { count } = type;
    while (!isMatrix && !('scalar' in element) && count > 1 && isBlank(count - 1)) count--;
    return Array.from({ length: count }, (_, index) =>
      decodeBlock(element, data, at + index * stride),
    );
  }
  const read = {
    float: (from: number) => shortest(data.getFloat32(from, true)),
    int: (from: number) => data.getInt32(from, true),
    uint: (from: number) => data.getUint32(from, true),
  }[type.scalar];
  const values = Array.from({ length: type.length }, (_, index) => read(at + 4 * index));
  return type.length === 1 ? values[0] : values;
}
