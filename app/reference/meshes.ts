// Draws a mesh's triangles in linear light: solid parts first, then blended ones back to front.
import { vec3 } from 'gl-matrix';
import { asKind } from '../core/camera.ts';
import { linearToSrgb } from '../core/colour.ts';
import type { Vec3 } from '../core/geometry.ts';
import { lightDirections } from '../scene/mesh-lighting.ts';
import { partSorter } from '../scene/mesh-order.ts';
import { isMirrored, poseAt, type MeshPose } from '../scene/mesh-pose.ts';
import type { Material, MeshScene, Part } from '../scene/mesh.ts';
import { mapAxes } from '../scene/positions.ts';
import { blend, STRAIGHT_OVER } from './blend.ts';
import type { TriangleContribution } from './contribution.ts';
import { Lens, tripleAt } from './lens.ts';
import { Shader, uvAt, type Face, type Shade } from './shading.ts';
import { mapRgb, type NumberedPart, type Surface } from './surface.ts';
import { rasterize, weightsOnScreen, type Fragment } from './triangles.ts';
import { poseVertices } from './vertices.ts';

type Side = 'front' | 'back' | 'both';

/** What each pass over a part's triangles draws. */
function passesFor({ isDoubleSided, alphaMode }: Material): Side[] {
  if (!isDoubleSided) return ['front'];
  return alphaMode === 'blend' ? ['back', 'front'] : ['both'];
}

function forEachFace(
  part: Part,
  pose: MeshPose,
  lens: Lens,
  visit: (face: Face, index: number) => void,
): void {
  const { positions, normals } = poseVertices(part, pose);
  const { indices } = part.geometry;
  const corner = (vertex: number): Vec3 => lens.toView(tripleAt(positions, vertex));
  const normal = (vertex: number): Vec3 => lens.turn(tripleAt(normals, vertex));
  for (let index = 0; index < indices.length / 3; index++) {
    const [a, b, c] = tripleAt(indices, index);
    const corners = [corner(a), corner(b), corner(c)] as const;
    visit(
      { part, vertices: [a, b, c], corners, normals: [normal(a), normal(b), normal(c)] },
      index,
    );
  }
}

function describe(face: Face, { depth, weights }: Fragment, shade: Shade, lens: Lens) {
  const { lookup, base, normal, colour } = shade;
  const screenWeights = weightsOnScreen(
    weights,
    mapAxes((corner) => face.corners[corner][2]),
  );
  const { right, down, forward } = lens.camera;
  const inScene = (inView: Vec3): Vec3 =>
    mapAxes((axis) => vec3.dot(inView, [right[axis], down[axis], forward[axis]]));
  return {
    depth,
    screenWeights,
    weights,
    affineUv: lookup && uvAt(face.part.geometry.uvs, face, screenWeights),
    uv: lookup?.uv,
    detail: lookup?.detail,
    texels: lookup?.texels ?? [],
    base,
    normal: normal && inScene(normal),
    linear: colour,
    encoded: mapRgb(colour, linearToSrgb),
  } satisfies Partial<TriangleContribution>;
}

export function drawMesh(surface: Surface, { scene, view, part }: NumberedPart<MeshScene>): void {
  const lens = new Lens(asKind('perspective', view.cameras[0]), surface.size, scene.origin);
  const pose = poseAt(scene, view.seconds);
  const { up, key } = lightDirections(scene.up);
  const shader = new Shader({ up: lens.turn(up), key: lens.turn(key) });
  const { depths, log } = surface;
  surface.blendIn('linear');

  const drawPass = (primitive: number, side: Side): void => {
    const { alphaMode, alphaCutoff } = scene.parts[primitive].material;
    const frontIsAnticlockwise = !isMirrored(scene.parts[primitive], pose);
    forEachFace(scene.parts[primitive], pose, lens, (face, index) =>
      rasterize(face.corners, lens, surface.window, (fragment) => {
        const isFront = fragment.isAnticlockwise === frontIsAnticlockwise;
        const isCulled = side === (isFront ? 'back' : 'front');
        const pixel = surface.pixelAt(fragment.x, fragment.y);
        if (isCulled || fragment.depth > depths[pixel]) return;
        const shade = shader.shade(face, fragment, isFront);
        if (alphaMode === 'mask' && shade.base[3] < alphaCutoff) return;

        surface.write(pixel, blend(STRAIGHT_OVER, shade.colour, surface.read(pixel)));
        if (alphaMode !== 'blend') surface.hideAllBehind(pixel, fragment.depth);
        log?.push({
          kind: 'triangle',
          part,
          primitive,
          index,
          isFront,
          ...describe(face, fragment, shade, lens),
        });
      }),
    );
  };
  for (const primitive of partSorter(scene)(pose, lens.camera.forward)) {
    for (const side of passesFor(scene.parts[primitive].material)) drawPass(primitive, side);
  }
}
