import { composeShot } from '../../app/project/shot.ts';
import { Orbit } from '../../app/viewer/navigation/orbit.ts';
import { Surroundings } from '../../app/viewer/navigation/surroundings.ts';

/** The window's camera, with no window. */
export function orbitIn(scene, size, options = {}) {
  const { subject, pose, view, first } = composeShot(scene, { ...options, size });
  return new Orbit(subject, pose, undefined, new Surroundings(() => ({ scene, view }), first));
}
