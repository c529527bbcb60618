// Follows the triangle's shaders as the reader saves them.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { FileError } from '../../core/errors.ts';
import { GlslError } from '../../native/glsl.ts';
import {
  builtInShaders,
  compileShaders,
  readShaders,
  shaderPathsIn,
} from '../../stepper/shader-files.ts';
import type { MistakeRecord, Stepper } from '../../stepper/stepper.ts';
import { code } from '../../ui/drawings.ts';
import { text, type Widgets } from '../../ui/widgets.ts';
import { watchFiles } from '../watch.ts';
import { messageWidgets } from './mistake-page.ts';
import { highlight, sourceFold } from './source-view.ts';

const LINES_AROUND = 2;

export class LiveShaders {
  /** As last read, whether or not they compile. */
  files = builtInShaders();
  /** Those that the specimen is drawn with. */
  working = this.files;
  private error?: FileError;
  private messages: MistakeRecord['messages'];
  private watching = new AbortController();

  /** Without a folder they are the built ones, which cannot change. */
  constructor(public folder?: string) {}

  /** Until `stop`. */
  watch(onSaved: () => void): void {
    this.stop();
    this.watching = new AbortController();
    // If the folder has gone, `reload` says so.
    if (this.folder && existsSync(this.folder))
      watchFiles(shaderPathsIn(this.folder), onSaved, this.watching.signal);
  }

  stop(): void {
    this.watching.abort();
  }

  /** If they do not compile, the stepper is left as it is. */
  async reload(stepper: Stepper): Promise<void> {
    if (!this.folder) return;
    let shaderCode;
    try {
      this.files = await readShaders(resolve(this.folder));
      shaderCode = compileShaders(this.files);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.error = error;
      return;
    }
    [this.error, this.working] = [undefined, this.files];
    if (shaderCode ?? stepper.context.shaderCode)
      this.messages = await stepper.useShaders(shaderCode);
  }

  get hasFault(): boolean {
    return !!this.error || !!this.messages?.length;
  }

  /** What is wrong with them, with the lines around the fault. */
  faults(): Widgets {
    const { error, files } = this;
    if (!error) return messageWidgets(this.messages);
    const { file, line } = error instanceof GlslError ? error : ({} as Partial<GlslError>);
    const faulty = files.find(({ path }) => path === file);
    const first = Math.max(1, (line ?? 1) - LINES_AROUND);
    return [
      text(error.message, 'wrong'),
      !!line &&
        faulty &&
        code(highlight(faulty).slice(first - 1, line + LINES_AROUND), { first, marked: line }),
      text('The specimen keeps the last shaders that worked.', 'muted', 'small'),
    ];
  }

  sources(): Widgets {
    const { error } = this;
    return this.files.map((file) =>
      sourceFold(
        file,
        true,
        error instanceof GlslError && error.file === file.path ? error.line : undefined,
      ),
    );
  }
}
