// Kept apart from the reader, so that other files open without loading it.
import { FileError } from '../../core/errors.ts';

export const PROJECT_ENDING = '.vitrail';

export const isProjectPath = (path: string): boolean => path.toLowerCase().endsWith(PROJECT_ENDING);

export interface LostFile {
  readonly path: string;
  readonly why: 'missing' | 'changed';
}

const MOST_NAMED = 3;

export function wordLost(lost: readonly LostFile[]): string {
  const causes = lost
    .slice(0, MOST_NAMED)
    .map(({ path, why }) =>
      why === 'missing' ? `${path} is missing` : `${path} has changed since the project was saved`,
    );
  const more = lost.length > MOST_NAMED ? `, and so on for ${lost.length - MOST_NAMED} more` : '';
  return causes.join(', ') + more;
}

/** Files of a project that are not where, or not what, they were. */
export class LostFiles extends FileError {
  constructor(
    project: string,
    readonly lost: readonly LostFile[],
    /** Whether some are missing, and the project has other objects than theirs. */
    readonly canSkip = false,
  ) {
    const ways = [
      '--find with the original or a folder that holds it',
      lost.some(({ why }) => why === 'changed') &&
        '--accept-changed to use it as it now is, without its masks',
      canSkip && '--skip-missing to go on without what is gone',
    ];
    super(`${project}: ${wordLost(lost)}; give ${ways.filter(Boolean).join(', or ')}`);
  }
}
