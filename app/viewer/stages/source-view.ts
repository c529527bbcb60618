// Source files, highlighted.
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import Prism from 'prismjs';
import { printable } from '../../core/text.ts';
import type { ShaderFile } from '../../stepper/shader-files.ts';
import { code, type CodeLine } from '../../ui/drawings.ts';
import { COLOURS } from '../../ui/shapes.ts';
import { fold, hint, type Widget } from '../../ui/widgets.ts';

const loadLanguages = createRequire(import.meta.url)('prismjs/components/index.js') as (
  names: string[],
) => void;
loadLanguages(['typescript', 'glsl']);

const INKS: Partial<Record<string, string>> = {
  comment: '#7f8aa3',
  keyword: '#bb9af7',
  directive: '#bb9af7',
  function: COLOURS.accent,
  string: COLOURS.right,
  number: COLOURS.caution,
  boolean: COLOURS.caution,
  constant: COLOURS.caution,
  'class-name': '#7dcfff',
  builtin: '#7dcfff',
  punctuation: COLOURS.muted,
  operator: COLOURS.muted,
};

const MOST_REMEMBERED = 64;
const highlighted = new Map<string, CodeLine[]>();

export function highlight({ path, text }: ShaderFile): CodeLine[] {
  const known = highlighted.get(text);
  if (known) return known;
  const lines: CodeLine[number][][] = [[]];
  const add = (token: Prism.TokenStream, colour: string): void => {
    if (Array.isArray(token)) return token.forEach((each) => add(each, colour));
    if (typeof token !== 'string') return add(token.content, INKS[token.type] ?? colour);
    token.split('\n').forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: printable(part), colour });
    });
  };
  const plain = text.replaceAll('\r', '').replaceAll('\t', '  ').trimEnd();
  add(
    Prism.tokenize(plain, Prism.languages[path.endsWith('.ts') ? 'typescript' : 'glsl']),
    COLOURS.text,
  );
  if (highlighted.size >= MOST_REMEMBERED) highlighted.clear();
  highlighted.set(text, lines);
  return lines;
}

/** A stage's imports are left out, so that its page starts at what it does. */
export function sourceFold(file: ShaderFile, startsOpen: boolean, marked?: number): Widget {
  return fold({ label: basename(file.path), id: file.path, font: 'strong' }, startsOpen, () => {
    const skipped = file.text.split('\n').findLastIndex((line) => /\bfrom '.*';$/.test(line)) + 1;
    const first = skipped && skipped + 1;
    return [hint(file.path), code(highlight(file).slice(first), { first: first + 1, marked })];
  });
}
