import { sameSize, type Size } from './geometry.ts';
import type { Scope } from './scope.ts';

/** Holds something that frames reuse until it no longer fits, such as a buffer that must grow. */
export class Slot<T> {
  private scope?: Scope;
  private size: Size = { width: 0, height: 0 };
  value?: T;

  constructor(
    private readonly parent: Scope,
    private readonly label: string,
  ) {}

  /** What it holds, or a new one if that was made for another size. */
  sized(size: Size, make: (scope: Scope, size: Size) => T): T {
    if (this.value && sameSize(this.size, size)) return this.value;
    this.size = { width: size.width, height: size.height };
    return this.replace((scope) => make(scope, size));
  }

  /** Releases the old one first, so that its memory may serve the new. */
  replace(make: (scope: Scope) => T): T {
    this.scope?.close();
    this.value = undefined;
    this.scope = this.parent.child(this.label);
    return (this.value = make(this.scope));
  }
}
