/**
 * Owns native objects, and frees them in the reverse of the order in which they were made.
 * That is always a legal order in Vulkan, because an object can depend only on older ones.
 */
export class Scope {
  private readonly owned: { label: string; owner?: Scope; release: () => void }[] = [];
  private parent?: Scope;

  constructor(readonly label: string) {}

  /** Has `release` called when this scope closes. */
  defer(label: string, release: () => void): void {
    this.owned.push({ label, release });
  }

  /** A scope that closes with this one, unless it is closed sooner. */
  child(label: string): Scope {
    const child = new Scope(label);
    child.parent = this;
    this.owned.push({ label, owner: child, release: () => child.close() });
    return child;
  }

  /** Runs `work` in a child scope that lasts only as long as the work does. */
  async during<T>(label: string, work: (scope: Scope) => T | Promise<T>): Promise<T> {
    const child = this.child(label);
    try {
      return await work(child);
    } finally {
      child.close();
    }
  }

  /** Runs `work` in a child scope that stays open if the work succeeds. */
  async build<T>(label: string, work: (scope: Scope) => T | Promise<T>): Promise<T> {
    const child = this.child(label);
    try {
      return await work(child);
    } catch (error) {
      child.close();
      throw error;
    }
  }

  /** The same, for work that does not wait. */
  buildNow<T>(label: string, work: (scope: Scope) => T): T {
    const child = this.child(label);
    try {
      return work(child);
    } catch (error) {
      child.close();
      throw error;
    }
  }

  /** What it and its children own, oldest first. */
  labels(): string[] {
    return this.owned.flatMap(({ label, owner }) => owner?.labels() ?? label);
  }

  /** Frees everything, even past a release that throws; the first such error is then rethrown. */
  close(): void {
    const siblings = this.parent?.owned ?? [];
    const place = siblings.findIndex((entry) => entry.owner === this);
    if (place >= 0) siblings.splice(place, 1);

    const errors: unknown[] = [];
    for (let entry = this.owned.pop(); entry; entry = this.owned.pop()) {
      try {
        entry.release();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length) throw errors[0];
  }
}

/** Runs `work` in a scope of its own, which closes when the work ends. */
export const withScope = <T>(label: string, work: (scope: Scope) => T | Promise<T>): Promise<T> =>
  new Scope(label).during(label, work);
