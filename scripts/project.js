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

const packagesIn = (lockfile) => JSON.parse(readFileSync(inProject(lockfile), 'utf8')).packages;

/** npm lists what it has installed, however it was run. Optional packages depend on the system. */
export function isInstalled() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(inProject(record))) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

const STAMP = inProject('dist/.stamp');
const SOURCES = [
  'app',
  'assets/program',
  'native-shaders',
  'package-lock.json',
  'tsconfig.json',
  'scripts/build.js',
  'scripts/shaders',
  'scripts/sources.js',
  'scripts/tsconfig.build.json',
];

export const isBuilt = () => existsSync(STAMP) && readFileSync(STAMP, 'utf8') === digestOf(SOURCES);

export const markBuilt = () => writeFileSync(STAMP, digestOf(SOURCES));
