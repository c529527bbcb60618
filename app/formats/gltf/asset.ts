import type { MeshReading } from '../mesh/reading.ts';
import type { Accessors } from './accessors.ts';
import type { Container } from './container.ts';

/** An opened glTF, from which the other files of this folder build a scene. */
export interface Asset extends Container {
  readonly accessors: Accessors;
  readonly reading: MeshReading;
}
