import { checkpoint, type Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import type { Part } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { centred, CLAY, placedAt, PLAIN } from '../mesh/plain.ts';
import { MeshReading } from '../mesh/reading.ts';
import { geometryMaker } from './geometry.ts';
import { makeMaterial, readLibrary, type Definition } from './materials.ts';
import { ObjModel } from './model.ts';
import { readStatements, unquoted } from './statements.ts';

/** One line may name several files, and a name may hold spaces, so only an extension ends one. */
const libraryNames = (line: string): string[] => line.split(/(?<=\.mtl"?)\s+/i).map(unquoted);

async function readLibraries({ libraries }: ObjModel, reading: MeshReading, job: Job) {
  const library = new Map<string, Definition>();
  for (const name of new Set([...libraries].flatMap(libraryNames))) {
    await reading.optional(`materials ${quoted(name)}`, () =>
      reading.withSideFile(name, (file) => readLibrary(file, job, library)),
    );
  }
  return library;
}

export async function readObj(file: InputFile, job: Job): Promise<Contents> {
  const reading = new MeshReading(file.path);
  const { notes } = reading;
  const model = new ObjModel(reading);
  await readStatements(file, job, (keyword, rest) => model.take(keyword, rest));
  const library = await readLibraries(model, reading, job);

  const { origin, positions } = centred(model.positions.view());
  const geometryOf = geometryMaker(model, positions, notes);
  const parts: Part[] = [];
  for (const [name, group] of model.groups) {
    const definition = library.get(name);
    if (name && !definition) notes.add('faces whose material is not defined are drawn plain');
    const geometry = geometryOf(group, definition?.maps ?? {});
    if (model.hasSmoothingGroups && !geometry.normals) {
      notes.add('faces with no normals are shaded flat, whatever their smoothing group');
    }
    const plain = geometry.colours ? PLAIN : CLAY;
    const material = definition ? await makeMaterial(definition, reading) : plain;
    parts.push({ geometry, material, node: 0 });
    await checkpoint(job, 'Building', parts.length / model.groups.size);
  }
  return reading.finish(placedAt(origin, parts, notes));
}
