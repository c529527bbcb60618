// Has the C compiler judge the generated bindings.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith } from './files.ts';

export const claimsOf = (structs, constants, prefix) => [
  ...Object.entries(structs).flatMap(([name, { size, offsets }]) => [
    `sizeof(${name}) == ${size}`,
    ...Object.entries(offsets).map(
      ([member, offset]) => `offsetof(${name}, ${member}) == ${offset}`,
    ),
  ]),
  ...Object.entries(constants).map(([name, value]) =>
    typeof value === 'string'
      ? `!strcmp(${prefix}_${name}, ${JSON.stringify(value)})`
      : `${prefix}_${name} == ${BigInt(value)}LL`,
  ),
];

/** A line for each. They are not static assertions: to C, the 64-bit flags are variables. */
export function falseInC(claims, header, flags = []) {
  const checks = claims.map((claim) => `if (!(${claim})) puts(${JSON.stringify(claim)});`);
  const cwd = folderWith({
    'claims.c': `#include <stdio.h>\n#include <string.h>\n${header}\nint main(void) {\n${checks.join('\n')}\n}`,
  });
  execFileSync('gcc', [...flags, 'claims.c', '-o', 'claims'], { cwd });
  return execFileSync(join(cwd, 'claims'), { encoding: 'utf8' });
}
