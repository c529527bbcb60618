// The sources that the stepper and the frame inspector show, so that a package has them too.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import { inProject } from './project.js';

const FOLDERS = ['app/stages', 'assets/program', 'native-shaders'];

export function packSources(to) {
  const paths = FOLDERS.flatMap((folder) =>
    readdirSync(inProject(folder), { recursive: true }).map(
      (path) => `${folder}/${path.replaceAll(sep, '/')}`,
    ),
  ).filter((path) => statSync(inProject(path)).isFile());
  const read = (path) => readFileSync(inProject(path), 'utf8').replaceAll('\r\n', '\n');
  writeFileSync(to, JSON.stringify(Object.fromEntries(paths.map((path) => [path, read(path)]))));
}
