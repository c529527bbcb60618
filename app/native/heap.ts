import { openLibrary } from './ffi.ts';

const [M_TRIM_THRESHOLD, M_MMAP_THRESHOLD] = [-1, -3];
const LARGE_BYTES = 2 ** 20;

/**
 * Has glibc give large blocks back to the system as they are freed. By itself it learns to keep up
 * to 64 MiB for each thread, and every file is read on a new one.
 */
export function returnLargeBlocks(): void {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  if (!header.glibcVersionRuntime) return;
  const libc = openLibrary('glibc', ['libc.so.6']);
  const mallopt = libc({ name: 'mallopt', returns: 'int', parameters: ['int', 'int'] });
  mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
  mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BYTES);
}
