import { readFileSync } from 'node:fs';

let sources: Record<string, string> | undefined;

/** The text of a stage, a shader or the exported program, by its path from the project's root. */
export function sourceText(path: string): string {
  const packed = new URL('../../dist/sources.json', import.meta.url);
  sources ??= JSON.parse(readFileSync(packed, 'utf8')) as Record<string, string>;
  return sources[path];
}
