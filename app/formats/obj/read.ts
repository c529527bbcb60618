import { checkpoint, type Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import { CORNERS, type Part, type Topology } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { centred, CLAY, placedAt, PLAIN } from '../mesh/plain.ts';
import { MeshReading } from '../mesh/reading.ts';
import { withTangents } from '../mesh/tangents.ts';
import { tidyGeometry } from '../mesh/tidy.ts';
import { geometryMaker, vertexColours } from './geometry.ts';
import { makeLook, readLibrary, type Definition } from './materials.ts';
import { ObjModel } from './model.ts';
import { readStatements, unquoted } from '../mesh/statements.ts';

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

/** Scanners write a point cloud as vertices that nothing uses. */
function bareVertices(model: ObjModel, positions: Float32Array, notes: Set<string>): Part {
  const indices = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const geometry = {
    topology: 'points',
    positions,
    indices,
    colours: vertexColours(model),
  } as const;
  return { geometry: tidyGeometry(geometry, notes), material: PLAIN, node: 0 };
}

export async function readObj(file: InputFile, job: Job): Promise<Contents> {
  const reading = new MeshReading(file.path);
  const { notes } = reading;
  const model = new ObjModel(reading);
  await readStatements(file, job, (keyword, rest) => model.take(keyword, rest));
  const library = await readLibraries(model, reading, job);

  const { origin, positions } = centred(model.positions.view());
  const geometryOf = geometryMaker(model, positions, notes);
  const groups = (Object.keys(CORNERS) as Topology[]).flatMap((topology) =>
    Array.from(model.groups[topology], ([name, group]) => ({ topology, name, group })),
  );
  const parts: Part[] = groups.length > 0 ? [] : [bareVertices(model, positions, notes)];
  for (const { topology, name, group } of groups) {
    const definition = library.get(name);
    if (name && !definition) notes.add('faces whose material is not defined are drawn plain');
    const look = definition && (await makeLook(definition, reading));
    const geometry = geometryOf(group, topology, look?.mappings ?? []);
    if (model.hasSmoothingGroups && topology === 'triangles' && !geometry.normals) {
      notes.add('faces with no normals are shaded flat, whatever their smoothing group');
    }
    const material = look?.material ?? (geometry.colours || topology === 'points' ? PLAIN : CLAY);
    parts.push({ geometry: await withTangents(geometry, material), material, node: 0 });
    await checkpoint(job, 'Building', parts.length / groups.length);
  }
  return reading.finish(placedAt(origin, parts, notes));
}
