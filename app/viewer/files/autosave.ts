// Keeps unsaved work in a project of its own, which outlives a crash or a kill.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { PROJECT_ENDING } from '../../formats/project/lost.ts';
import type { Document } from '../document.ts';
import { inState, isSamePath, readState, writeState } from './state.ts';

/** Lies beside the project, and says whose it is. */
interface Note {
  readonly pid: number;
  readonly name: string;
  readonly projectPath?: string;
  /** Opening any of these offers the work again. */
  readonly files: readonly string[];
  /** Theirs in bytes, by which they are known in another folder. */
  readonly sizes?: readonly unknown[];
}

export interface Unsaved extends Note {
  readonly path: string;
  readonly time: Date;
}

const CHECK_MS = 400;
/** After a restart another program may have a window's process number, but will not touch its note. */
const HEARTBEAT_MS = 20_000;

const notePathOf = (path: string): string => `${path}.json`;

const sizeOf = (path: string) => (existsSync(path) ? statSync(path).size : undefined);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function isNote(value: unknown): value is Note {
  const { pid, name, files, projectPath = '' } = Object(value) as Record<string, unknown>;
  const words = [name, projectPath, ...(Array.isArray(files) ? (files as unknown[]) : [0])];
  return Number.isInteger(pid) && words.every((each) => typeof each === 'string');
}

/** What windows that are no longer running have left, newest first. */
export function findUnsaved(): Unsaved[] {
  const timeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtime;
  try {
    return readdirSync(inState('unsaved'))
      .filter((name) => name.endsWith(PROJECT_ENDING))
      .flatMap((name) => {
        const path = inState('unsaved', name);
        const [note, time, beat] = [
          readState(notePathOf(path)),
          timeOf(path),
          timeOf(notePathOf(path)),
        ];
        if (!isNote(note) || !time || !beat) return [];
        const isInUse = isRunning(note.pid) && Date.now() - beat.getTime() < 3 * HEARTBEAT_MS;
        return isInUse ? [] : { ...note, path, time };
      })
      .sort((a, b) => b.time.getTime() - a.time.getTime());
  } catch {
    return [];
  }
}

/** Whether the work was on this file, here or before it was moved. */
export const isWorkOn = ({ files, sizes }: Unsaved, path: string): boolean =>
  files.some(
    (file, index) =>
      isSamePath(file, path) ||
      (basename(file) === basename(path) && !existsSync(file) && sizes?.[index] === sizeOf(path)),
  );

export function discardUnsaved(path: string): void {
  for (const each of [path, notePathOf(path)]) rmSync(each, { force: true });
}

export class Autosave {
  private readonly path = inState('unsaved', randomBytes(6).toString('hex') + PROJECT_ENDING);
  private readonly timer = setInterval(() => void (this.busy ??= this.catchUp()), CHECK_MS).unref();
  private busy?: Promise<void>;
  private kept?: { document: Document; edition: number; at: number };
  /** Work that was restored, whose old copy goes once there is a new one. */
  private replaces?: string;
  private hasFailed = false;

  constructor(
    private readonly documentOf: () => Document | undefined,
    private readonly warn: (text: string) => void,
  ) {}

  takeOver({ path }: Unsaved): void {
    this.replaces = path;
  }

  /** `isMeant` if the user has chosen to quit, and so to lose whatever is unsaved. */
  async close(isMeant: boolean): Promise<void> {
    clearInterval(this.timer);
    await this.busy;
    await this.catchUp(isMeant);
  }

  private async catchUp(discards = false): Promise<void> {
    const { replaces } = this;
    try {
      await this.follow(discards ? undefined : this.documentOf());
      if (replaces) discardUnsaved(replaces);
      if (replaces === this.replaces) this.replaces = undefined;
    } catch (error) {
      if (!this.hasFailed) this.warn(`Unsaved work would not outlive a crash: ${messageOf(error)}`);
      this.hasFailed = true;
    } finally {
      this.busy = undefined;
    }
  }

  private async follow(document: Document | undefined): Promise<void> {
    const { kept, path } = this;
    if (!document?.work.wouldBeLost || document.isStreamed) {
      if (kept) discardUnsaved(path);
      this.kept = undefined;
    } else if (kept?.document !== document || kept.edition !== document.work.edition) {
      const { opened, forSaving: project } = document;
      const { name, projectPath, edition } = document.work;
      const files = [projectPath ?? [], project.objects.map(({ file }) => file)].flat();
      const note: Note = {
        pid: process.pid,
        name,
        projectPath,
        files: files.map((each) => resolve(each)),
        sizes: files.map(sizeOf),
      };
      await writeState(notePathOf(path), note);
      this.kept = { document, edition: NaN, at: Date.now() };
      await (await import('../../formats/project/save.ts')).saveProject(path, opened, project);
      this.kept.edition = edition;
    } else if (Date.now() - kept.at > HEARTBEAT_MS) {
      kept.at = Date.now();
      await utimes(notePathOf(path), new Date(), new Date());
    }
  }
}
