// An ESLint rule. Published ones pass over imports of types, which tangle a reader just as much.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import ts from 'typescript';

const known = new Map();

function importsOf(file) {
  if (!known.has(file)) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    const names = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
    const own = names.filter((name) => name.startsWith('.'));
    known.set(
      file,
      own.map((name) => resolve(dirname(file), name)),
    );
  }
  return known.get(file);
}

/** A chain of imports that leads from one file to the other, if there is one. */
function chain(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const rest = chain(next, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

export const noImportCircles = {
  create: (context) => ({
    'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration'({
      source,
    }) {
      if (!source?.value?.startsWith('.')) return;
      const circle = chain(resolve(dirname(context.filename), source.value), context.filename);
      const names = circle?.map((file) => basename(file)).join(' > ');
      if (circle)
        context.report({ node: source, message: `This import is part of a circle: ${names}.` });
    },
  }),
};
