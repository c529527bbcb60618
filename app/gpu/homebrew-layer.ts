// Homebrew's manifest names the validation layer's library with no folder, and macOS does not look
// in Homebrew's. DYLD_LIBRARY_PATH is no cure: macOS drops it on the way through `env` and `sh`.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inUsersCache, macPrefixes } from '../native/folders.ts';

const MANIFEST = 'VkLayer_khronos_validation.json';

function mend(prefix: string): string | undefined {
  const original = join(prefix, 'share/vulkan/explicit_layer.d', MANIFEST);
  const manifest = JSON.parse(readFileSync(original, 'utf8')) as {
    layer: { library_path: string };
  };
  const { layer } = manifest;
  const library = join(prefix, 'lib', layer.library_path);
  if (layer.library_path.includes('/') || !existsSync(library)) return undefined;
  layer.library_path = library;

  const copy = inUsersCache('layers', MANIFEST);
  // Another run may be reading the copy.
  const draft = `${copy}.${process.pid}`;
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(draft, JSON.stringify(manifest));
  renameSync(draft, copy);
  return dirname(copy);
}

/** Has the loader find first a copy of that manifest, with the whole path. */
export function preferMendedManifest(): void {
  if (process.platform !== 'darwin') return;
  for (const prefix of macPrefixes()) {
    try {
      const folder = process.env.VK_ADD_LAYER_PATH ?? mend(prefix);
      if (folder) process.env.VK_ADD_LAYER_PATH = folder;
    } catch {
      // With no manifest or no cache, the layer is found missing or unloadable, like any other.
    }
  }
}
