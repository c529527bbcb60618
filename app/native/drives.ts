import { openLibrary } from './ffi.ts';

/** Windows' drives, such as C:\. Trying each letter would wait on those whose server is away. */
export function listDrives(): string[] {
  if (process.platform !== 'win32') return [];
  const bind = openLibrary('Windows', ['kernel32.dll']);
  const bits = bind({ name: 'GetLogicalDrives', returns: 'uint32_t', parameters: [] })() as number;
  return [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].flatMap((letter, i) =>
    bits & (1 << i) ? `${letter}:\\` : [],
  );
}
