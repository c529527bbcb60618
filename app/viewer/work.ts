// What a document is called, and whether its edits are safe.
import { basename, dirname, parse, resolve } from 'node:path';
import type { OpenedFiles } from '../formats/open-together.ts';
import type { ProjectObject } from '../project/project.ts';
import { tallyOf } from '../project/selection.ts';
import type { Steps } from './steps.ts';

const isDemo = (path: string): boolean => path.startsWith('demo:');

export class Work {
  name: string;
  projectPath?: string;
  /** The editions that were last saved and exported. The files as they were opened count as saved. */
  private saved? = 0;
  private exported?: number;

  constructor(
    private readonly given: OpenedFiles,
    private readonly steps: Steps,
  ) {
    this.name = given.name;
    this.projectPath = given.projectPath;
  }

  get edition(): number {
    return this.steps.edition;
  }

  get isUnsaved(): boolean {
    return this.edition !== this.saved;
  }

  /** An export of everything keeps the edits to a scan, but not a project's views and path. */
  get wouldBeLost(): boolean {
    const { views, path } = this.steps.project;
    const isProject = !!this.projectPath || views.length > 0 || !!path;
    return this.isUnsaved && (isProject || this.edition !== this.exported);
  }

  /** The project's file, while that holds all that has been done. */
  get savedPath(): string | undefined {
    return this.isUnsaved ? undefined : this.projectPath;
  }

  /** Where files are looked for and written, until the user says otherwise. */
  get folder(): string {
    const path = this.projectPath ?? this.steps.project.objects[0].file;
    return isDemo(path) ? process.cwd() : dirname(resolve(path));
  }

  /** For naming what is written. */
  get stem(): string {
    const path = this.projectPath ?? this.steps.project.objects[0].file;
    if (isDemo(path)) return path.replace('demo:', '');
    const { name, dir, base } = parse(resolve(path));
    return /^(lod-)?meta\.json$/i.test(base) ? basename(dir) : name.replace(/\.compressed$/i, '');
  }

  /** The files for a command, and whether they alone give this picture. The first sets the axes. */
  get operands(): { paths: readonly string[]; areExact: boolean } {
    const { given, savedPath } = this;
    const { objects } = this.steps.project;
    if (savedPath) return { paths: [savedPath], areExact: true };
    const files: ProjectObject[][] = [];
    for (const each of objects) {
      if (each.part > 0 && files.at(-1)?.[0].file === each.file) files.at(-1)!.push(each);
      else files.push([each]);
    }
    const named = files.filter(
      (own, index) => index === 0 || own.some(({ isHidden }) => !isHidden),
    );
    const isPlain = (each: ProjectObject) =>
      !each.isHidden && this.isAsOpened(objects.indexOf(each));
    const areExact = objects[0].file === given.paths[0] && named.flat().every(isPlain);
    return { paths: named.map(([{ file }]) => file), areExact };
  }

  /** Whether an object lies and looks as its file alone would have it. */
  isAsOpened(object: number): boolean {
    const { transform, grade, states } = this.steps.project.objects[object];
    const { format, project } = this.given;
    const isInPlace =
      format !== 'project' && project.objects.some((each) => each.transform === transform);
    const { hidden, deleted } = tallyOf({ states });
    return isInPlace && !grade && hidden + deleted === 0;
  }

  markSaved(path: string, edition: number): void {
    Object.assign(this, { name: basename(path), projectPath: path, saved: edition });
  }

  markExported(edition: number): void {
    this.exported = edition;
  }

  markUnsaved(): void {
    this.saved = undefined;
  }

  /** Some of the project was left out, so a save must not replace it unasked. */
  markPartial(): void {
    this.projectPath = undefined;
  }

  /** It was opened from the copy that outlived a crash, which is not where it belongs. */
  markRestored(name: string, projectPath: string | undefined): void {
    Object.assign(this, { name, projectPath, saved: undefined });
  }
}
