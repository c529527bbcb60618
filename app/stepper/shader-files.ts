// The triangle's two shaders, as files that the reader can edit.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { blame } from '../core/errors.ts';
import { readSpirv } from '../gpu/shaders.ts';
import { sourceText } from '../inspector/sources.ts';
import { compileGlsl, GlslError } from '../native/glsl.ts';
import { FRAGMENT, VERTEX } from '../stages/09-shaders.ts';

const SHADERS = [VERTEX, FRAGMENT];

export interface ShaderFile {
  readonly path: string;
  readonly text: string;
}

export const builtInShaders = (): ShaderFile[] =>
  SHADERS.map(({ path }) => `native-shaders/${path}`).map((path) => ({
    path,
    text: sourceText(path),
  }));

export const shaderPathsIn = (folder: string): string[] =>
  SHADERS.map(({ path }) => join(folder, basename(path)));

/** Undefined in an installed package, whose files are not the reader's to edit. */
export function folderInCheckout(): string | undefined {
  const folder = fileURLToPath(new URL('../../native-shaders/triangle', import.meta.url));
  return existsSync(folder) ? folder : undefined;
}

/** Puts a copy of each shader in the folder, unless it has a file of that name. */
export const provideShaders = (folder: string): Promise<void> =>
  blame(folder, () => {
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
    shaderPathsIn(folder).forEach((path, index) => {
      if (!existsSync(path)) writeFileSync(path, builtInShaders()[index].text, { flag: 'wx' });
    });
  });

export const readShaders = (folder: string): Promise<ShaderFile[]> =>
  Promise.all(
    shaderPathsIn(folder).map((path) =>
      blame(path, () => ({ path, text: readFileSync(path, 'utf8') })),
    ),
  );

const [HEADER_WORDS, OP_VARIABLE, OP_DECORATE, BINDING, DESCRIPTOR_SET] = [5, 59, 71, 33, 34];
const STORAGE_CLASSES: Partial<Record<number, string>> = {
  0: 'a texture',
  2: 'a uniform block',
  9: 'push constants',
  12: 'a storage buffer',
};

/** What a shader asks of the pipeline's layout. */
function demandsOf(code: Uint8Array): string[] {
  const words = new Uint32Array(Uint8Array.from(code).buffer);
  const places = new Map<number, string>();
  const demands = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    const [op, first, second, third] = [words[at] & 0xffff, ...words.subarray(at + 1, at + 4)];
    if (op === OP_DECORATE && (second === BINDING || (second === DESCRIPTOR_SET && third > 0)))
      places.set(
        first,
        `${places.get(first) ?? ''} ${second === BINDING ? 'at binding' : 'in set'} ${third}`,
      );
    if (op === OP_VARIABLE && STORAGE_CLASSES[third])
      demands.push(STORAGE_CLASSES[third] + (places.get(second) ?? ''));
  }
  return demands;
}

/** Undefined for shaders that are as they were built. A driver may crash on what the layout lacks. */
export function compileShaders(files: readonly ShaderFile[]): Uint8Array[] | undefined {
  if (files.every(({ text }, index) => text === builtInShaders()[index].text)) return undefined;
  return files.map(({ path, text }, index) => {
    const code = compileGlsl(path, { source: text });
    const offered = demandsOf(readSpirv(SHADERS[index]));
    const lacking = demandsOf(code).find((demand) => !offered.includes(demand));
    if (lacking) {
      const reason = `it asks for ${lacking}, which the stages' pipeline layout lacks for this shader stage; export the program to add to that`;
      throw new GlslError(path, undefined, reason);
    }
    return code;
  });
}
