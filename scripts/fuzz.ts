// `npm run fuzz`: gives each reader many damaged files, and keeps those that it mishandles.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { parserOf } from '../app/cli/values.ts';
import { wholeNumber } from '../app/core/values.ts';
import { counted, grouped } from '../app/core/text.ts';
import { collectFixtures, type Fixture } from './fuzz/fixtures.ts';
import { supervise } from './fuzz/supervise.ts';

program
  .name('npm run fuzz --')
  .argument('[format...]', 'names from app/formats/registry.ts, or "cameras" (default: all)')
  .option('--runs <n>', 'inputs for each format', parserOf(wholeNumber(1, 1e9)), 100_000)
  .option('--seed <n>', 'another seed gives other inputs', parserOf(wholeNumber(0, 1e9)), 2026)
  .parse();
const { runs, seed } = program.opts<{ runs: number; seed: number }>();

/** A reader with one common fault would otherwise restart thousands of times. */
const MOST_FAULTS = 10;

const work = mkdtempSync(join(tmpdir(), 'vitrail-fuzz-'));
const total = { inputs: 0, refused: 0, faults: 0 };

// Ctrl-C ends the child, and what has been counted so far is still reported.
let isInterrupted = false;
process.on('SIGINT', () => (isInterrupted = true));

async function fuzzFixture(fixture: Fixture, end: number, tally: typeof total): Promise<void> {
  const path = join(fixture.folder, fixture.damaged);
  const original = readFileSync(path);
  const progressFile = join(work, 'progress');
  for (let first = 0, faults = 0; first < end && faults < MOST_FAULTS && !isInterrupted; faults++) {
    const { reached, refused, fault } = await supervise({
      fixture,
      seed,
      first,
      end,
      progressFile,
    });
    const next = fault ? reached + 1 : reached;
    isInterrupted ||= !fault && reached < end;
    tally.inputs += next - first;
    tally.refused += refused;
    first = next;
    if (fault) {
      tally.faults++;
      const saved = mkdtempSync(join(tmpdir(), `vitrail-${fault.kind}-${fixture.format}-`));
      cpSync(fixture.folder, saved, { recursive: true });
      console.log(`${fault.kind}: ${join(saved, fixture.entry)}`);
      console.log(`  run ${reached} of "${fixture.test}"\n  ${fault.detail}`);
    }
    writeFileSync(path, original);
  }
}

const report = (name: string, { inputs, refused, faults }: typeof total): string =>
  `${name}: ${counted(inputs, 'input')}, ${grouped(refused)} refused, ${counted(faults, 'fault')}`;

try {
  mkdirSync(join(work, 'shelf'));
  const fixtures = await collectFixtures(join(work, 'shelf'));
  const known = [...new Set(fixtures.map(({ format }) => format))].sort();
  const unknown = program.args.find((format) => !known.includes(format));
  if (unknown) throw new Error(`No fixture is a "${unknown}". There are: ${known.join(', ')}`);

  for (const format of program.args.length ? program.args : known) {
    const own = fixtures.filter((each) => each.format === format);
    const tally = { inputs: 0, refused: 0, faults: 0 };
    const started = performance.now();
    for (const fixture of own) await fuzzFixture(fixture, Math.ceil(runs / own.length), tally);
    const seconds = ((performance.now() - started) / 1000).toFixed(0);
    console.log(`${report(format, tally)} (${counted(own.length, 'fixture')}, ${seconds} s)`);
    for (const key of ['inputs', 'refused', 'faults'] as const) total[key] += tally[key];
    if (isInterrupted) break;
  }
  console.log(report('in all', total));
  if (total.faults || isInterrupted) process.exitCode = 1;
} finally {
  rmSync(work, { recursive: true, force: true });
}
