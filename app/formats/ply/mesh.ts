// Reads a PLY that has faces, triangle strips or edges.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { gather } from '../../scene/mesh-vertices.ts';
import { DEFAULT_SAMPLER, type Geometry, type Material, type Part } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { centred, CLAY, placedAt, PLAIN } from '../mesh/plain.ts';
import { MeshReading } from '../mesh/reading.ts';
import { tidyGeometry } from '../mesh/tidy.ts';
import { readBody, type RowSink } from './body.ts';
import type { Element, Header } from './header.ts';
import { EdgeSink, FaceSink, hasEnds, VertexSink, type Triangles } from './mesh-rows.ts';

/** Whether some of these RGBA colours differ from the first. */
const varies = (colours: Float32Array): boolean =>
  colours.some((value, i) => value !== colours[i % 4]);

/** MeshLab writes both, and leaves the one that was never painted a plain white or grey. */
const prefersFaceColours = (vertices: VertexSink, faces: FaceSink): boolean =>
  faces.colours !== undefined &&
  (!vertices.colours || (!varies(vertices.colours) && varies(faces.colours)));

/** What belongs to a face or to one of its corners needs a vertex for every corner. */
function geometryOf(
  { corners, rows }: Triangles,
  positions: Float32Array,
  vertices: VertexSink,
  faces: FaceSink,
  usesFaceColours: boolean,
): Geometry {
  const indices = corners.view().map((corner) => faces.vertices.items[corner]);
  const { normals, uvs, colours } = vertices;
  if (!usesFaceColours && !faces.hasUvs) return { indices, positions, normals, uvs, colours };

  const picked = (source: Float32Array | undefined, width: number, picks: Uint32Array = indices) =>
    source && gather(Float32Array, source, width, picks);
  return {
    indices: indices.map((_, corner) => corner),
    positions: gather(Float32Array, positions, 3, indices),
    normals: picked(normals, 3),
    uvs: faces.hasUvs ? picked(faces.uvs.view(), 2, corners.view()) : picked(uvs, 2),
    colours: usesFaceColours ? picked(faces.colours, 4, rows.view()) : picked(colours, 4),
  };
}

function alphaModeOf({ colours }: Geometry): Material['alphaMode'] {
  const anyAlpha = (test: (alpha: number) => boolean) =>
    colours?.some((value, i) => i % 4 === 3 && test(value));
  // Exporters that have no use for alpha sometimes leave all of it at zero.
  return anyAlpha((alpha) => alpha < 1) && anyAlpha((alpha) => alpha > 0) ? 'blend' : 'opaque';
}

async function dress(geometry: Geometry, textureName: string | undefined, reading: MeshReading) {
  const image = textureName && geometry.uvs && (await reading.imageFile(textureName));
  if (image) {
    // A scan's vertex colours are a coarser copy of its texture, or a placeholder.
    if (geometry.colours) reading.notes.add('the texture is drawn in place of the stored colours');
    const material = { ...PLAIN, texture: { image, sampler: DEFAULT_SAMPLER } };
    return { geometry: { ...geometry, colours: undefined }, material };
  }
  const material = geometry.colours ? { ...PLAIN, alphaMode: alphaModeOf(geometry) } : CLAY;
  return { geometry, material };
}

async function faceParts(
  { comments }: Header,
  positions: Float32Array,
  vertices: VertexSink,
  faces: FaceSink,
  reading: MeshReading,
): Promise<Part[]> {
  faces.finish();
  const textureNames = comments.flatMap((line) => /^TextureFile\s+(.+)/i.exec(line)?.[1] ?? []);
  const usesFaceColours = prefersFaceColours(vertices, faces);
  const parts = [];
  for (const [texture, triangles] of faces.triangulate(positions, textureNames.length)) {
    const geometry = geometryOf(triangles, positions, vertices, faces, usesFaceColours);
    const tidied = tidyGeometry(geometry, reading.notes);
    parts.push({ ...(await dress(tidied, textureNames[texture], reading)), node: 0 });
  }
  return parts;
}

function edgePart(
  positions: Float32Array,
  vertices: VertexSink,
  edges: EdgeSink,
  notes: Set<string>,
): Part {
  const { indices, colours } = edges.finish(positions.length / 3);
  const geometry: Geometry = colours
    ? {
        indices: indices.map((_, end) => end),
        positions: gather(Float32Array, positions, 3, indices),
        colours: gather(
          Float32Array,
          colours,
          4,
          indices.map((_, end) => end >> 1),
        ),
      }
    : { indices, positions, colours: vertices.colours };
  return {
    geometry: tidyGeometry({ ...geometry, topology: 'lines' }, notes),
    material: PLAIN,
    node: 0,
  };
}

async function readAsDeclared(file: InputFile, header: Header, job: Job): Promise<Contents> {
  const element = (name: string) =>
    header.elements.find((each) => each.name === name && each.count);
  const [vertex, edge] = [element('vertex'), element('edge')];
  const face = element('face') ?? element('tristrips');
  if (!vertex) throw new FileError('it holds no triangles');

  const reading = new MeshReading(file.path);
  reading.claim('vertices', vertex.count);
  reading.claim('triangles', edge?.count ?? 0);
  const vertices = new VertexSink(vertex);
  const faces = face && new FaceSink(face, vertex.count, reading);
  const edges = edge && hasEnds(edge) ? new EdgeSink(edge) : undefined;
  const sinks = new Map<Element, RowSink>().set(vertex, vertices);
  if (face && faces) sinks.set(face, faces);
  if (edge && edges) sinks.set(edge, edges);
  await readBody(file, header, sinks, job);
  vertices.finish();

  const { origin, positions } = centred(vertices.positions);
  const parts = faces ? await faceParts(header, positions, vertices, faces, reading) : [];
  if (edges) parts.push(edgePart(positions, vertices, edges, reading.notes));
  return reading.finish(placedAt(origin, parts, reading.notes));
}

/** In text files, MeshLab may declare a face's colour and then write a list of its corners'. */
function asMeshLabWritesIt(header: Header): Header | undefined {
  const face = header.elements.find(({ name }) => name === 'face');
  const declared = face?.properties.slice(-4) ?? [];
  const hasColour = declared.map(({ name }) => name).join() === 'red,green,blue,alpha';
  if (!face || !hasColour || header.encoding !== 'ascii') return undefined;
  const list = { ...declared[0], name: 'corner_colours', lengthType: declared[0].type };
  const written = { ...face, properties: [...face.properties.slice(0, -4), list] };
  return { ...header, elements: header.elements.map((each) => (each === face ? written : each)) };
}

export async function readPlyMesh(file: InputFile, header: Header, job: Job): Promise<Contents> {
  try {
    return await readAsDeclared(file, header, job);
  } catch (error) {
    const other = error instanceof FileError && asMeshLabWritesIt(header);
    if (!other) throw error;
    const contents = await readAsDeclared(file, other, job).catch((second: unknown) => {
      throw second instanceof FileError ? error : second;
    });
    const note = 'skipped face colours that are not stored as the header says';
    return { ...contents, notes: [note, ...contents.notes] };
  }
}
