import type { Scope } from './scope.ts';

/** Something that frames reuse until it no longer fits, such as a buffer that must grow. */
export class Kept<T> {
  private scope?: Scope;
  value?: T;

  constructor(
    private readonly parent: Scope,
    private readonly label: string,
  ) {}

  /** Frees the old one first, so that the two never take memory together. */
  replace(make: (scope: Scope) => T): T {
    this.scope?.close();
    this.value = undefined;
    this.scope = this.parent.child(this.label);
    return (this.value = make(this.scope));
  }
}
