// Collects the sound inputs that the specs' own fuzz tests start from.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withInputFile } from '../../app/formats/input-file.ts';
import { formatOf } from '../../app/formats/registry.ts';

export interface Fixture {
  /** The name of the test that it comes from. */
  readonly test: string;
  readonly format: string;
  readonly folder: string;
  /** The file that is mutated. */
  readonly damaged: string;
  /** The file that is opened: the damaged one, or one that refers to it. */
  readonly entry: string;
}

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

type Facts = Omit<Fixture, 'format' | 'folder'> & { readonly isCameras: boolean };

async function fixtureIn(kept: string): Promise<Fixture> {
  const { isCameras, ...facts } = JSON.parse(
    readFileSync(join(kept, 'fixture.json'), 'utf8'),
  ) as Facts;
  const folder = join(kept, 'files');
  const format = isCameras
    ? 'cameras'
    : (await withInputFile(join(folder, facts.entry), formatOf)).name;
  return { ...facts, format, folder };
}

/** Runs the fuzz tests under spec/formats, which leave their inputs in the folder `shelf`. */
export async function collectFixtures(shelf: string): Promise<Fixture[]> {
  const jest = ['scripts/test.js', 'spec/formats', '--runInBand', '-t', 'fuzz|damage'];
  const env = { ...process.env, VITRAIL_FUZZ_SHELF: shelf };
  execFileSync(process.execPath, jest, { cwd: ROOT, env, stdio: 'pipe' });
  const fixtures = await Promise.all(
    readdirSync(shelf).map((name) => fixtureIn(join(shelf, name))),
  );
  return fixtures.sort((a, b) => a.test.localeCompare(b.test));
}
