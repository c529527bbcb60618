import { blame, FileError } from '../../core/errors.ts';
import { counted, grouped } from '../../core/text.ts';

/** A folder of images that is gone must not fill the terminal. */
const MOST_NOTES = 20;
const MOST_IDS_NAMED = 5;

/** What a map is shown without. */
export class Notes {
  lastFailure = '';
  private readonly lines = new Set<string>();
  private readonly strays = new Map<string, Set<number>>();

  add(line: string): void {
    this.lines.add(line);
  }

  /** A failure of `work` becomes a note. */
  async optional<T>(subject: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await blame(subject, work);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.lastFailure = error.message;
      this.add(`drawn without ${error.message}`);
      return undefined;
    }
  }

  /** Ids with the same `start` share one note. */
  addStray(start: string, id: number): void {
    this.strays.set(start, (this.strays.get(start) ?? new Set<number>()).add(id));
  }

  all(): string[] {
    const strays = [...this.strays].map(([start, ids]) => {
      const named = [...ids].sort((a, b) => a - b).slice(0, MOST_IDS_NAMED);
      const more =
        ids.size > named.length ? ` or ${counted(ids.size - named.length, 'other')}` : '';
      return `${start} ${named.join(', ')}${more}; a red cross marks each use`;
    });
    const lines = [...this.lines, ...strays];
    if (lines.length <= MOST_NOTES + 1) return lines;
    return [
      ...lines.slice(0, MOST_NOTES),
      `and ${grouped(lines.length - MOST_NOTES)} more such faults`,
    ];
  }
}
