/** The exit statuses that scripts may rely on. */
export const Exit = {
  done: 0,
  badFile: 1,
  usage: 2,
  unavailable: 3,
  validation: 4,
  different: 5,
} as const;

/** A failure that is the user's to fix. Its message is shown as one line, with no stack trace. */
export class Failure extends Error {
  constructor(
    readonly exitStatus: number,
    message: string,
  ) {
    super(message);
  }
}

/** Something wrong with a file. Readers give the cause, and `blame` adds the file's name. */
export class FileError extends Failure {
  constructor(cause: string) {
    super(Exit.badFile, cause);
  }
}

export class UsageError extends Failure {
  constructor(message: string) {
    super(Exit.usage, message);
  }
}

/** There is no usable library, device or display. */
export class UnavailableError extends Failure {
  constructor(message: string) {
    super(Exit.unavailable, message);
  }
}

/** A system library that installing would supply. With `isAbsent`, there is no file of it at all. */
export class LibraryError extends UnavailableError {
  constructor(
    readonly library: string,
    readonly isAbsent: boolean,
    message: string,
  ) {
    super(message);
  }
}

const SYSTEM_ERRORS: Partial<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder, not a file',
  ENOSPC: 'the disk is full',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its symbolic links form a loop',
};

/** Runs `work`, and starts the message of any file failure in it with `subject`. */
export async function blame<T>(subject: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof FileError) throw new FileError(`${subject}: ${error.message}`);
    const { syscall, code = '', message } = error as NodeJS.ErrnoException;
    if (syscall) throw new FileError(`${subject}: ${SYSTEM_ERRORS[code] ?? message}`);
    throw error;
  }
}

export const messageOf = (error: unknown): string => (error as Error).message;
