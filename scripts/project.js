// Knows whether node_modules/ and dist/ are current. It runs before any package is installed.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

function digestOf(paths) {
  const hash = createHash('sha256');
  const add = (path) => {
    if (!statSync(path).isDirectory()) hash.update(path).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) add(join(path, name));
  };
  for (const path of paths) add(inProject(path));
  return hash.digest('hex');
}

function stamp(path, inputs) {
  const file = inProject(path);
  return [
    () => existsSync(file) && readFileSync(file, 'utf8') === digestOf(inputs),
    () => writeFileSync(file, digestOf(inputs)),
  ];
}

export const [isInstalled, markInstalled] = stamp('node_modules/.stamp', ['package-lock.json']);

export const [isBuilt, markBuilt] = stamp('dist/.stamp', [
  'app',
  'native-shaders',
  'package-lock.json',
  'tsconfig.json',
  'scripts/build.js',
  'scripts/shaders.js',
]);
