import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';

export const readGltf: (file: InputFile, job: Job) => Promise<Contents> = () =>
  Promise.reject(new FileError('it holds a mesh, which vitrail cannot read'));
