// Writes the stages as a program of the reader's own, from assets/program/main.ts.
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { blame, FileError } from '../core/errors.ts';
import { sourceText } from '../inspector/sources.ts';
import { describeValue } from '../native/describe-call.ts';
import { expandIncludes } from '../native/glsl.ts';
import type { Choices } from '../stages/stage.ts';
import { builtInShaders, type ShaderFile } from './shader-files.ts';

const MANIFEST = fileURLToPath(new URL('../../package.json', import.meta.url));

/** As TypeScript that uses `VK`. `type` is the value's name in Vulkan. */
function spelt(value: unknown, type?: string): string {
  return JSON.stringify(describeValue(value, type), undefined, 2)
    .replace(/"VK_(\w+)"/g, 'VK.$1')
    .replace(/"(\w+)":/g, '$1:')
    .replace(/\n}$/, ',\n}');
}

function programFor(choices: Choices): string {
  const { usesRenderPass, layers = 1 } = choices;
  const sections: Record<string, boolean> = { classic: !!usesRenderPass, dynamic: !usesRenderPass };
  const constants: Record<string, [unknown, string?]> = {
    SURFACE_FORMAT: [choices.surfaceFormat, 'VkFormat'],
    PRESENT_MODE: [choices.presentMode, 'VkPresentModeKHR'],
    IMAGE_COUNT: [choices.imageCount],
    LAYERS: [layers],
    BLEND: [choices.blend, 'VkPipelineColorBlendAttachmentState'],
    FILTER: [choices.filter, 'VkFilter'],
    ADDRESSING: [choices.addressing, 'VkSamplerAddressMode'],
  };
  return sourceText('assets/program/main.ts')
    .replace(/^ *\/\/ #if (\w+)\n([^]*?)^ *\/\/ #end\n/gm, (_, name: string, lines: string) =>
      sections[name] ? lines : '',
    )
    .replace(/^(const ([A-Z_]+)\b.*? = ).*;$/gm, (line, start: string, name: string) => {
      const [value, type] = constants[name] ?? [];
      return value === undefined ? line : `${start}${spelt(value, type)};`;
    });
}

const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

async function filesFor(
  choices: Choices,
  shaders: readonly ShaderFile[],
): Promise<Record<string, string>> {
  const { devDependencies: tools } = JSON.parse(await readFile(MANIFEST, 'utf8')) as {
    devDependencies: Record<string, string>;
  };
  return {
    'main.ts': programFor(choices),
    ...Object.fromEntries(
      shaders.map(({ path, text }) => [basename(path), expandIncludes(path, [], text)]),
    ),
    'package.json': json({
      name: 'triangle',
      private: true,
      type: 'module',
      scripts: { start: 'tsx main.ts' },
      // The very vitrail that wrote the program, wherever that came from.
      dependencies: { tsx: tools.tsx, vitrail: `file:${dirname(MANIFEST)}` },
      devDependencies: { '@types/node': tools['@types/node'] },
    }),
    'tsconfig.json': json({
      compilerOptions: {
        target: 'es2023',
        lib: ['es2023'],
        module: 'nodenext',
        types: ['node'],
        strict: true,
        noEmit: true,
      },
    }),
  };
}

/** Writes all of its files or none, and replaces nothing. Returns their names. */
export function exportProgram(
  folder: string,
  choices: Choices,
  shaders = builtInShaders(),
): Promise<string[]> {
  return blame(folder, async () => {
    const files = await filesFor(choices, shaders);
    const firstMade = await mkdir(resolve(folder), { recursive: true }).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.code === 'EEXIST' ? new FileError('it exists, and is not a folder') : error;
      },
    );
    const taken = (await readdir(folder)).find((name) => name in files);
    if (taken) throw new FileError(`it already holds a ${taken}; name another folder`);
    const written: string[] = [];
    try {
      for (const [name, text] of Object.entries(files)) {
        written.push(join(folder, name));
        await writeFile(join(folder, name), text, { flag: 'wx' });
      }
    } catch (error) {
      // A file that has appeared meanwhile is someone else's.
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') written.pop();
      for (const path of firstMade ? [firstMade] : written)
        await rm(path, { recursive: true, force: true });
      throw error;
    }
    return Object.keys(files);
  });
}
