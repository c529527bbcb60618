// What trainers and exporters say in a PLY's comments. They have no common way to say any of it.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';
import { upOf } from '../../scene/axes.ts';
import { ANTIALIASED_VARIANCE, type SplatScene } from '../../scene/splats.ts';

const ANTIALIASED =
  /^(postshot\.anti_aliasing\s*=\s*1|antialiased\s+1|SplatRenderMode:\s*mip|mip\s*=\s*true)$/im;
const VERTICAL_AXIS = /^Vertical axis:\s*(.*)$/im;

export function antialiasVarianceIn(
  comments: readonly string[],
  isKnownAntialiased = false,
): number | undefined {
  const text = comments.join('\n');
  if (!isKnownAntialiased && !ANTIALIASED.test(text)) return undefined;
  const named = Number(/^kernel_size\s*=\s*(\S+)$/im.exec(text)?.[1]);
  return named > 0 && named < Infinity ? named : ANTIALIASED_VARIANCE;
}

export const isFlatModel = (comments: readonly string[]): boolean =>
  /^SplatRenderMode:\s*2dgs$/im.test(comments.join('\n'));

/** As Brush reads its own letters: "y" is the usual PLY, whose Y points down. */
const BRUSH_UPS = new Map<string, Vec3>([
  ['x', [1, 0, 0]],
  ['y', [0, -1, 0]],
  ['z', [0, 0, -1]],
]);

/** nerfstudio means +Z by the letter that Brush takes for -Z. Its capital tells them apart. */
const NERFSTUDIO_UP = /^Vertical Axis:\s*[zZ]$/;

/** From `Vertical axis`, which is a letter or three numbers. */
export function upIn(comments: readonly string[]): Vec3 | undefined {
  const [line = '', axis = ''] = VERTICAL_AXIS.exec(comments.join('\n')) ?? [];
  if (NERFSTUDIO_UP.test(line)) return [0, 0, 1];
  const text = axis.toLowerCase();
  const numbers = (text.match(/[^\s,[\]()]+/g) ?? []).map(Number);
  const length = Math.hypot(...numbers);
  if (numbers.length !== 3 || !(length > 1e-9 && length < 1e9)) return BRUSH_UPS.get(text);
  return vec3.normalize(vector(), numbers) as Vec3;
}

const withoutUp = (comments: readonly string[]): string[] =>
  comments.filter((comment) => !VERTICAL_AXIS.test(comment));

export const withUp = (comments: readonly string[], up: Vec3): string[] => [
  ...withoutUp(comments),
  `Vertical axis: ${up.map((value) => Number(value.toFixed(6))).join(' ')}`,
];

/** The comments for an export: those of its source, brought up to date with the scene. */
export function commentsFor(scene: SplatScene, earlier: readonly string[]): string[] {
  const { up, antialiasVariance: variance } = scene;
  // The usual up is named only where it was before, which spares a reader a guess.
  const named = upIn(earlier);
  const isImplied = vec3.equals(up, upOf('RDF')) && !(named && vec3.equals(named, up));
  const comments = isImplied ? withoutUp(earlier) : withUp(earlier, up);
  if (variance !== undefined && variance !== antialiasVarianceIn(comments)) {
    comments.push('SplatRenderMode: mip');
    if (variance !== antialiasVarianceIn(comments)) comments.push(`kernel_size=${variance}`);
  }
  return comments;
}
