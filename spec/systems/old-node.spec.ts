import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Linter } from 'eslint';
import { inProject } from '../../scripts/project.js';
import { fileWith, folderWith } from '../support/files.ts';
import { expectFailure, MAIN, vitrail } from '../support/vitrail.ts';

function asNode(version) {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '${version}' });`;
  return { NODE_OPTIONS: `--import=${pathToFileURL(fileWith('version.mjs', pretend))}` };
}

test.each(['8.17.0', '18.20.4', '20.9.0'])('vitrail refuses Node %s in one line', (version) =>
  expectFailure(
    vitrail(['doctor'], { env: asNode(version) }),
    3,
    `Node 20.11 or later is needed, and this is ${version}`,
  ),
);

test.each(['20.11.0', '22.1.0'])('and takes Node %s', (version) =>
  expect(vitrail(['--version'], { env: asNode(version) }).status).toBe(0),
);

test.each(['start', 'test', 'build'])('the %s script stops before it installs', (name) => {
  const cwd = folderWith();
  for (const path of ['package.json', 'app/cli', 'scripts'])
    cpSync(inProject(path), join(cwd, path), { recursive: true });
  const { scripts } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
  const env = { ...process.env, ...asNode('18.20.4') };
  const { status, stdout, stderr } = spawnSync(scripts[name], {
    shell: true,
    cwd,
    env,
    encoding: 'utf8',
  });
  expectFailure({ status, stdout, stderr }, 3, /Node 20.11 or later/);
  expect(readdirSync(cwd).sort()).toEqual(['app', 'package.json', 'scripts']);
});

test('an old Node can parse all that is loaded before the check', () => {
  // Node 12 has the syntax of 2020, but for these two.
  const config = {
    languageOptions: { ecmaVersion: 2020 },
    rules: { 'no-restricted-syntax': ['error', 'ChainExpression', '[operator="??"]'] },
  };
  const faultsIn = (name) =>
    new Linter().verify(readFileSync(join(MAIN, '..', name), 'utf8'), config);
  expect(['main.js', 'require-node.js'].flatMap(faultsIn)).toEqual([]);
  expect(faultsIn('program.js')).not.toEqual([]);
  expect(readFileSync(MAIN, 'utf8').match(/^import .*/gm)).toEqual(["import './require-node.js';"]);
});
