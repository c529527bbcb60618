// What the mesh readers share while they read: limits, notes and the files beside the model.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Bitmap } from '../../core/colour.ts';
import { blame, FileError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { grouped, quoted } from '../../core/text.ts';
import { assembleMesh, type MeshDescription } from '../../scene/mesh-assembly.ts';
import type { Part } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import { withInputFile, type InputFile } from '../input-file.ts';
import { asCloud } from './as-cloud.ts';
import { madeVisible } from './invisible.ts';
import { isKtx2, Ktx2Decoder } from './ktx2.ts';

const NOUNS = {
  vertices: 'vertices',
  triangles: 'triangles',
  parts: 'parts',
  morphOffsets: 'morph offsets',
};

/** A URL or a network share. A single letter before a colon is a Windows drive. */
const REMOTE = /^([a-z][a-z0-9+.-]+:|\/\/)/i;

const looseName = (name: string): string => name.normalize().toLowerCase();

export class MeshReading {
  readonly notes = new Set<string>();
  readonly companions = new Set<string>();

  private readonly claimed = { vertices: 0, triangles: 0, parts: 0, morphOffsets: 0 };
  private readonly images = new Map<string, Bitmap | undefined>();
  private readonly ktx2 = new Ktx2Decoder();
  private pixelsLeft: number = LIMITS.imagePixels;

  constructor(readonly modelPath: string) {}

  /** Counts things against their limit before any memory is taken for them. */
  claim(what: keyof typeof NOUNS, count: number): void {
    this.claimed[what] += count;
    if (this.claimed[what] <= LIMITS.mesh[what]) return;
    throw new FileError(`it has more than ${grouped(LIMITS.mesh[what])} ${NOUNS[what]}`);
  }

  /**
   * Models keep the paths of the computer that made them: backslashes, another case, or a folder
   * that is not here. So a file that is not where it is said to be is looked for beside `referrer`.
   */
  private async locate(name: string, referrer: string): Promise<string> {
    const written = name.replaceAll('\\', '/');
    if (REMOTE.test(written)) throw new FileError('vitrail reads only local files');
    if (written.includes('\0')) throw new FileError('it is not a file name');
    const path = resolve(dirname(referrer), written);
    for (const folder of [dirname(path), resolve(dirname(referrer))]) {
      const names = await readdir(folder).catch((): string[] => []);
      const match =
        names.find((each) => each === basename(path)) ??
        names.find((each) => looseName(each) === looseName(basename(path)));
      if (match) return join(folder, match);
    }
    return path;
  }

  async withSideFile<T>(
    name: string,
    work: (file: InputFile) => Promise<T>,
    referrer = this.modelPath,
  ): Promise<T> {
    return withInputFile(await this.locate(name, referrer), (file) => {
      this.companions.add(file.path);
      return work(file);
    });
  }

  /** For what a model can be shown without: a failure becomes a note. */
  async optional<T>(subject: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await blame(subject, work);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.notes.add(`skipped ${error.message}`);
      return undefined;
    }
  }

  /** Decodes the image that `key` stands for, once. */
  async image(key: string, subject: string, read: () => Promise<Uint8Array>) {
    if (!this.images.has(key)) {
      const { decodeImage } = await import('../image.ts');
      const decode = async () => {
        const bytes = await read();
        if (isKtx2(bytes)) return this.ktx2.decode(bytes, this.pixelsLeft);
        return decodeImage(bytes, this.pixelsLeft);
      };
      const image = await this.optional(subject, decode);
      if (image) this.pixelsLeft -= image.width * image.height;
      this.images.set(key, image);
    }
    return this.images.get(key);
  }

  imageFile(name: string, referrer = this.modelPath): Promise<Bitmap | undefined> {
    return this.image(resolve(dirname(referrer), name), `texture ${quoted(name)}`, () =>
      this.withSideFile(name, (file) => file.readAll(LIMITS.imageFileBytes), referrer),
    );
  }

  finish(description: MeshDescription): Contents {
    const drawn = (parts: readonly Part[]) =>
      parts.filter(({ geometry }) => geometry.indices.length > 0);
    const parts = drawn(description.parts);
    if (parts.length === 0) throw new FileError('it holds no triangles, lines or points');
    const mesh = assembleMesh({
      ...description,
      parts: madeVisible(parts, this.notes),
      variants: description.variants?.map((each) => ({ ...each, parts: drawn(each.parts) })),
    });
    if (!mesh.positions.every(Number.isFinite)) {
      throw new FileError('its vertices lie too far apart to be drawn');
    }
    const scene = asCloud(mesh) ?? mesh;
    return { scene, notes: [...this.notes], companions: [...this.companions] };
  }
}
