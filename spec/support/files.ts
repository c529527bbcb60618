import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A new folder that holds these files. It goes when the whole run ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(process.env.VITRAIL_TEST_FOLDER, 'case-'));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export const fileWith = (name, contents) => join(folderWith({ [name]: contents }), name);
