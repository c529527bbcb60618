// Reads which processor a library was built for. The systems' own errors mostly say "not found".
import { readFileSync } from 'node:fs';

type Names = Partial<Record<number, NodeJS.Architecture>>;

const ELF: Names = { 3: 'ia32', 40: 'arm', 62: 'x64', 183: 'arm64', 243: 'riscv64' };
const PE: Names = { 0x14c: 'ia32', 0x1c4: 'arm', 0x8664: 'x64', 0xaa64: 'arm64' };
const MACH_O: Names = { 7: 'ia32', 0x1000007: 'x64', 0x100000c: 'arm64' };

function namesIn(file: Buffer): (string | undefined)[] {
  const magic = file.readUInt32BE(0);
  if (magic === 0x7f454c46) return [ELF[file.readUInt16LE(18)]];
  if (magic >>> 16 === 0x4d5a) return [PE[file.readUInt16LE(file.readUInt32LE(60) + 4)]];
  if (magic === 0xcefaedfe || magic === 0xcffaedfe) return [MACH_O[file.readUInt32LE(4)]];
  // A universal binary lists several.
  const length = magic === 0xcafebabe ? file.readUInt8(7) : 0;
  return Array.from({ length }, (_, i) => MACH_O[file.readUInt32BE(8 + 20 * i)]);
}

/** In the words of `process.arch`. None, for a file that cannot be read as a library. */
export function architecturesOf(path: string): string[] {
  try {
    return namesIn(readFileSync(path)).flatMap((name) => name ?? []);
  } catch {
    return [];
  }
}
