import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { blame, messageOf, UnavailableError } from '../core/errors.ts';
import { inMemory } from '../formats/bytes.ts';
import { writeWhole } from '../formats/output-file.ts';
import { entryPieces, listZip } from '../formats/zip.ts';
import { cachedGlfw, GLFW_RELEASE, savedGlfwRelease } from '../native/glfw-release.ts';

const MOST_WAIT_MS = 120_000;

const byHand = (cause: string): UnavailableError =>
  new UnavailableError(
    `${cause}; download ${GLFW_RELEASE.url}, save it as ${savedGlfwRelease()}, and run this again`,
  );

async function download(): Promise<Uint8Array> {
  try {
    const response = await fetch(GLFW_RELEASE.url, { signal: AbortSignal.timeout(MOST_WAIT_MS) });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    // The message of fetch's own error is only "fetch failed".
    const cause = messageOf((error as Error).cause ?? error) || 'no connection';
    throw byHand(`GLFW could not be downloaded (${cause})`);
  }
}

/** Puts GLFW's library in the user's cache, from the release that they saved or else its host. */
export async function fetchGlfw(): Promise<void> {
  const [saved, library] = [savedGlfwRelease(), cachedGlfw()];
  // First, so that the folder which a failure names is there to save into.
  await blame(library, () => mkdir(dirname(library), { recursive: true }));
  const isSaved = existsSync(saved);
  const archive = isSaved ? await blame(saved, () => readFile(saved)) : await download();
  if (createHash('sha256').update(archive).digest('hex') !== GLFW_RELEASE.sha256)
    throw byHand(`${isSaved ? saved : 'the download'} is not GLFW's release: its SHA-256 differs`);

  const source = inMemory(archive);
  const entry = (await listZip(source)).find(({ name }) => name === GLFW_RELEASE.entry);
  if (!entry) throw new UnavailableError(`GLFW's release has no ${GLFW_RELEASE.entry}`);
  await blame(library, () =>
    writeWhole(library, async (write) => {
      for await (const piece of entryPieces(source, entry)) await write(piece);
    }),
  );
}
