// Compiles GLSL to SPIR-V with glslang, which is WebAssembly. The build uses this too.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { FileError } from '../core/errors.ts';

const STAGES = { '.vert': 'vertex', '.frag': 'fragment', '.comp': 'compute' } as const;

export const stageOf = (path: string): string | undefined =>
  STAGES[extname(path) as keyof typeof STAGES];

/** The compiler's first complaint. Later ones mostly follow from it. */
export class GlslError extends FileError {
  constructor(
    readonly file: string,
    /** From 1. Left out for a fault of the whole shader, such as a missing `main`. */
    readonly line: number | undefined,
    readonly reason: string,
  ) {
    super(`${file}${line ? `:${line}` : ''}: ${reason}`);
  }
}

interface Glslang {
  compileGLSL(source: string, stage: string, debug: boolean, spirvVersion: string): Uint32Array;
}

let glslang: Glslang | undefined;
const printed: string[] = [];

/** It takes half a second, so it waits for the first shader. */
function startGlslang(): Glslang {
  const create = createRequire(import.meta.url)('@webgpu/glslang') as (hooks: object) => Glslang;
  const print = (line: string): void => void printed.push(line);
  const emitter: NodeJS.EventEmitter = process;
  const events = ['uncaughtException', 'unhandledRejection'];
  const before = events.flatMap((event) => emitter.listeners(event));
  // The factory's result is ready at once, and awaiting it hangs.
  const started = create({ print, printErr: print });
  // The listeners that it adds would swallow the program's own errors.
  for (const event of events) {
    for (const listener of emitter.listeners(event))
      if (!before.includes(listener)) emitter.off(event, listener as () => void);
  }
  return started;
}

/** This build of glslang has no #include. Each file is pasted once, and `files` numbers them. */
export function expandIncludes(file: string, files: string[] = [], source?: string): string {
  if (files.includes(file)) return '';
  const number = files.push(file) - 1;
  const lines = (source ?? readFileSync(file, 'utf8')).replace(/^\uFEFF/, '').split(/\r?\n/);
  const expanded = lines.map((line, index) => {
    const included = /^\s*#include\s+"(.+)"/.exec(line)?.[1];
    if (!included) return line;
    const path = join(dirname(file), included);
    if (!existsSync(path))
      throw new GlslError(file, index + 1, `there is no ${included} to include`);
    const header = `#line 1 ${files.length}`;
    const pasted = expandIncludes(path, files);
    return `${header}\n${pasted}\n#line ${index + 2} ${number}`;
  });
  return expanded.join('\n');
}

export interface GlslOptions {
  /** The text to compile, in place of the file's. */
  readonly source?: string;
  /** Each is what would follow `#define`. */
  readonly defines?: readonly string[];
}

/** The name ends in .vert, .frag or .comp. Returns what vkCreateShaderModule takes as pCode. */
export function compileGlsl(file: string, { source, defines = [] }: GlslOptions = {}): Uint8Array {
  const stage = stageOf(file);
  if (!stage) throw new GlslError(file, undefined, 'the name must end in .vert, .frag or .comp');
  const files: string[] = [];
  const lines = expandIncludes(file, files, source).split('\n');
  const afterVersion = lines.findIndex((line) => /^\s*#\s*version/.test(line)) + 1;
  if (defines.length > 0)
    lines.splice(
      afterVersion,
      0,
      ...defines.map((each) => `#define ${each}`),
      `#line ${afterVersion + 1}`,
    );

  const text = lines.join('\n');
  // Device addresses joined SPIR-V's core in 1.5. Before that, they need an extension of the device.
  const version = text.includes('GL_EXT_buffer_reference') ? '1.5' : '1.3';

  glslang ??= startGlslang();
  printed.length = 0;
  try {
    return new Uint8Array(glslang.compileGLSL(text, stage, false, version).buffer);
  } catch {
    const complaint = printed.find((line) => line.startsWith('ERROR')) ?? printed.join(' ');
    const [, number = 0, line, reason] =
      /^(?:ERROR: )?(?:(\d+):(\d+): )?(.*)/.exec(complaint) ?? [];
    const words = reason.replace(/^'' : +/, '').trim() || 'it does not compile';
    throw new GlslError(files[Number(number)] ?? file, line ? Number(line) : undefined, words);
  }
}
