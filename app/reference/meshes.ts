// Draws meshes in linear light: the solid parts of all, then see-through ones from back to front.
import { asKind } from '../core/camera.ts';
import { linearToSrgb, type Rgba } from '../core/colour.ts';
import type { Vec3 } from '../core/geometry.ts';
import { clipOf, partsShown } from '../scene/mesh-choice.ts';
import { studioFor } from '../scene/mesh-lighting.ts';
import { partSorter } from '../scene/mesh-order.ts';
import {
  isPartlyGlass,
  LEAST_TRANSMISSION,
  passesOf,
  POINT_PIXELS,
  samplesIn,
  type Layer,
  type PartPass,
} from '../scene/mesh-passes.ts';
import { isMirrored, poseAt } from '../scene/mesh-pose.ts';
import { CORNERS, topologyOf, type MeshScene, type Part } from '../scene/mesh.ts';
import { mapAxes } from '../scene/positions.ts';
import { blend, STRAIGHT_OVER } from './blend.ts';
import type { Contribution, TriangleContribution } from './contribution.ts';
import type { Triple } from './edges.ts';
import { Lens, tripleAt } from './lens.ts';
import { Samples } from './samples.ts';
import { Shader, uvAt, type Face, type Shade } from './shading.ts';
import { dotOutline, lineOutline } from './strokes.ts';
import { mapRgb, saturate, type NumberedPart, type Surface } from './surface.ts';
import { fill, rasterize, weightsOnScreen, type Fragment } from './triangles.ts';
import { poseVertices } from './vertices.ts';

const KINDS = { triangles: 'triangle', lines: 'line', points: 'dot' } as const;

/** What a layer makes of the premultiplied colour under it. */
function laidOver(layer: Layer, { colour, lit }: Shade, under: Rgba): Rgba {
  const alpha = colour[3];
  if (layer === 'filter') {
    const [red, green, blue] = mapAxes((k) => 1 + alpha * ((lit?.passed?.[k] ?? 0) - 1));
    const open = (red + green + blue) / 3;
    return [red * under[0], green * under[1], blue * under[2], 1 - open * (1 - under[3])];
  }
  if (layer !== 'shine') return blend(STRAIGHT_OVER, colour, under);
  const [red, green, blue] = mapAxes((k) => saturate(under[k] + alpha * colour[k]));
  return [red, green, blue, Math.max(under[3], alpha * Math.max(colour[0], colour[1], colour[2]))];
}

function isDropped(part: Part, layer: Layer, { base, clear }: Shade): boolean {
  const { alphaMode, alphaCutoff } = part.material;
  if (alphaMode === 'mask' && base[3] < alphaCutoff) return true;
  return isPartlyGlass(part) && clear < LEAST_TRANSMISSION !== (layer === 'solid');
}

function describe(face: Face, corners: Triple<Vec3>, { depth, weights }: Fragment, shade: Shade) {
  const { lookup, base, lit, emission, colour } = shade;
  const screenWeights = weightsOnScreen(
    weights,
    mapAxes((corner) => corners[corner][2]),
  );
  return {
    depth,
    screenWeights,
    weights,
    affineUv: lookup && uvAt('texture', face, screenWeights),
    uv: lookup?.uv,
    detail: lookup?.detail,
    texels: lookup?.texels ?? [],
    base,
    ...lit,
    emission,
    linear: colour,
    encoded: mapRgb(colour, linearToSrgb),
  } satisfies Partial<TriangleContribution>;
}

class MeshPainter {
  private readonly lens;
  private readonly pose;
  private readonly parts;
  private readonly shader;

  constructor(
    private readonly samples: Samples,
    private readonly mesh: NumberedPart<MeshScene>,
  ) {
    const { scene, view } = mesh;
    const { size } = samples.surfaces[0];
    this.lens = new Lens(asKind('perspective', view.cameras[0]), size, scene.origin);
    this.pose = poseAt(scene, view.seconds, clipOf(scene, view));
    this.parts = partsShown(scene, view);
    this.shader = new Shader(studioFor(scene.up), this.lens.eye);
  }

  draw(which: 'solid' | 'seeThrough'): void {
    const { parts, pose, lens } = this;
    const order = which === 'solid' ? parts.keys() : partSorter(parts)(pose, lens.camera.forward);
    for (const primitive of order) {
      for (const pass of passesOf(parts[primitive])[which]) this.drawPass(primitive, pass);
    }
  }

  private drawPass(primitive: number, pass: PartPass): void {
    const { lens, pose, samples } = this;
    const { window } = samples.surfaces[0];
    const part = this.parts[primitive];
    const { indices } = part.geometry;
    const topology = topologyOf(part.geometry);
    const count = CORNERS[topology];
    const posed = poseVertices(part, pose);
    const frontIsAnticlockwise = topology !== 'triangles' || !isMirrored(part, pose);

    for (let index = 0; index < indices.length / count; index++) {
      const vertices = mapAxes((corner) => indices[count * index + Math.min(corner, count - 1)]);
      const [a, b, c] = vertices.map((vertex) => lens.toView(tripleAt(posed.positions, vertex)));
      const face = { part, posed, vertices };
      const visit = (fragment: Fragment): void => {
        const isFront = fragment.isAnticlockwise === frontIsAnticlockwise;
        if (pass.side === (isFront ? 'back' : 'front')) return;
        this.drawFragment(face, fragment, isFront, pass.layer, (shade) => ({
          ...{ kind: KINDS[topology], part: this.mesh.part, primitive, index, isFront },
          ...describe(face, [a, b, c], fragment, shade),
        }));
      };
      if (topology === 'triangles') rasterize([a, b, c], lens, window, visit, samples.places);
      else {
        const side = POINT_PIXELS * this.mesh.view.pointSize;
        const outline = topology === 'lines' ? lineOutline(a, b, lens) : dotOutline(a, side, lens);
        if (outline) fill(outline, window, samples.places, visit);
      }
    }
  }

  private drawFragment(
    face: Face,
    fragment: Fragment,
    isFront: boolean,
    layer: Layer,
    explain: (shade: Shade) => Contribution,
  ): void {
    const { surfaces, drawn } = this.samples;
    const pixel = surfaces[0].pixelAt(fragment.x, fragment.y);
    const isSeen = surfaces.map(({ depths }, i) => fragment.depths[i] <= depths[pixel]);
    if (!isSeen.includes(true)) return;
    const shade = this.shader.shade(face, fragment, isFront);
    if (isDropped(face.part, layer, shade)) return;

    // Glass is listed once, by its second pass.
    const contribution = surfaces[0].log && layer !== 'filter' ? explain(shade) : undefined;
    if (contribution) drawn.push(contribution);
    surfaces.forEach((surface, i) => {
      if (!isSeen[i]) return;
      surface.write(pixel, laidOver(layer, shade, surface.read(pixel)));
      if (layer === 'solid') surface.hideAllBehind(pixel, fragment.depths[i]);
      if (contribution) surface.log?.push(contribution);
    });
  }
}

export function drawMeshes(surface: Surface, meshes: readonly NumberedPart<MeshScene>[]): void {
  const samples = new Samples(surface, samplesIn(meshes[0].view, meshes.length));
  const painters = meshes
    .filter(({ view }) => !view.object.isHidden)
    .map((mesh) => new MeshPainter(samples, mesh));
  for (const painter of painters) painter.draw('solid');
  for (const painter of painters) painter.draw('seeThrough');
  samples.resolve();
}
