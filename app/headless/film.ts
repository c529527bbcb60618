// Encodes a series through the user's own ffmpeg.
import { spawn, spawnSync } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import type { Bitmap } from '../core/colour.ts';
import { blame, FileError, UnavailableError, UsageError } from '../core/errors.ts';
import { sameSize, sizeText, type Size } from '../core/geometry.ts';
import type { OpenedFiles } from '../formats/open-together.ts';
import { refuseToReplace, withDraft, writeWhole } from '../formats/output-file.ts';
import { installAdvice, type Requirement } from '../gpu/requirements.ts';
import { shareOf, withFrames, type Frames, type Series, type SeriesOptions } from './series.ts';

export const FILM_FPS = 30;

export const FFMPEG: Requirement = {
  title: 'ffmpeg',
  neededFor: 'films',
  find: () => /version (\S+)/.exec(String(spawnSync('ffmpeg', ['-version']).stdout))?.[1],
  packages: { apt: 'ffmpeg', pacman: 'ffmpeg', brew: 'ffmpeg', winget: 'Gyan.FFmpeg' },
  hints: { dnf: "install RPM Fusion's ffmpeg, since Fedora's own has no libx264" },
};

export class NoFfmpeg extends UnavailableError {}

export function requireFfmpeg(): void {
  if (FFMPEG.find()) return;
  const advice = installAdvice([FFMPEG])[0].replace(/^ffmpeg: /, '');
  throw new NoFfmpeg(`a film needs ffmpeg, which is not on the PATH; to get it: ${advice}`);
}

interface Container {
  readonly flags: string;
  /** What each side must be a multiple of. */
  readonly grain: number;
  readonly hasAlpha: boolean;
}

/** Both have colour at half the resolution, which is all that most players and browsers decode. */
const CONTAINERS: Partial<Record<string, Container>> = {
  '.mp4': {
    flags: '-f mp4 -c:v libx264 -crf 16 -preset fast -movflags +faststart+write_colr',
    grain: 2,
    hasAlpha: false,
  },
  '.webm': {
    flags: '-f webm -c:v libvpx-vp9 -crf 22 -b:v 0 -cpu-used 4 -row-mt 1',
    grain: 1,
    hasAlpha: true,
  },
};

const containerOf = (path: string) => CONTAINERS[extname(path).toLowerCase()];

export const isFilmPath = (path: string): boolean => !!containerOf(path);

/** H.264 in 4:2:0 can be cropped only by pairs of pixels. */
export function filmSizeOf(ending: string, { width, height }: Size): Size {
  const { grain } = CONTAINERS[ending.toLowerCase()]!;
  return { width: width + (width % grain), height: height + (height % grain) };
}

/** Left alone, ffmpeg converts by BT.601 and says nothing, and players then assume BT.709. */
const coloursAs = (format: string): string =>
  '-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,' +
  `format=${format},` +
  'setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 ' +
  '-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1';

/** The last column and row are repeated as far as `size`. */
function padded(picture: Bitmap, { width, height }: Size): Uint8Array {
  if (sameSize(picture, { width, height })) return picture.pixels;
  const pixels = new Uint8Array(4 * width * height);
  const row = 4 * picture.width;
  for (let y = 0; y < height; y++) {
    const [from, to] = [row * Math.min(y, picture.height - 1), 4 * width * y];
    pixels.set(picture.pixels.subarray(from, from + row), to);
    if (width > picture.width) pixels.copyWithin(to + row, to + row - 4, to + row);
  }
  return pixels;
}

function layOverBlack(pixels: Uint8Array): void {
  for (let at = 0; at < pixels.length; at += 4)
    for (let k = 0; k < 3; k++) pixels[at + k] = (pixels[at + k] * pixels[at + 3] + 127) / 255;
}

async function encode(args: string[], frames: AsyncIterable<Uint8Array>, signal?: AbortSignal) {
  const ffmpeg = spawn('ffmpeg', args, { stdio: ['pipe', 'ignore', 'pipe'], windowsHide: true });
  const ended = new Promise<number | null>((resolve) => ffmpeg.on('close', resolve));
  let complaint = '';
  ffmpeg.stderr.setEncoding('utf8').on('data', (words: string) => (complaint += words));
  ffmpeg.on('error', ({ message }) => (complaint ||= message));
  // A pipe breaks only when ffmpeg has ended, and its own words say why.
  ffmpeg.stdin.on('error', () => {});
  const stop = (): void => void ffmpeg.kill('SIGKILL');
  signal?.addEventListener('abort', stop);
  try {
    let failure: unknown;
    for await (const pixels of frames) {
      failure = await new Promise((resolve) => ffmpeg.stdin.write(pixels, resolve));
      if (failure) break;
    }
    ffmpeg.stdin.end();
    const status = await ended;
    signal?.throwIfAborted();
    if (status === 0 && !failure) return;
    const [cause] = complaint.trim().split(/\r?\n/);
    throw new FileError(`ffmpeg failed: ${cause.replace(/^\[.*?\] /, '') || 'it was stopped'}`);
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
    await ended;
  }
}

/** Returns the film's notes. If it fails or is cancelled, `output` is left as it was. */
export async function film(
  opened: OpenedFiles,
  series: Series,
  output: string,
  options: SeriesOptions = {},
  fps = options.fps ?? FILM_FPS,
): Promise<string[]> {
  const container = containerOf(output);
  if (!container) throw new UsageError(`${output}: a film's name must end in .mp4 or .webm`);
  const { size, view } = series.shotAt(shareOf(series, options).first);
  await refuseToReplace(output, opened.inputs);
  requireFfmpeg();

  const { width, height } = filmSizeOf(extname(output), size);
  const isClear = view.background[3] < 1;
  const losesAlpha = isClear && !container.hasAlpha;
  async function* pixelsOf(frames: Frames) {
    for await (const { picture } of frames) {
      if (losesAlpha) layOverBlack(picture.pixels);
      yield padded(picture, { width, height });
    }
  }
  const flags = [
    `-v error -f rawvideo -pix_fmt rgba -s ${width}x${height} -framerate ${fps} -i pipe:0`,
    coloursAs(isClear && container.hasAlpha ? 'yuva420p' : 'yuv420p'),
    container.flags,
  ].flatMap((words) => words.split(' '));

  // In a folder, so that an ffmpeg which outlives this process has nowhere to leave a file.
  await withDraft(dirname(output), async (folder) => {
    await blame(output, () => mkdir(folder));
    const draft = join(folder, 'film');
    await withFrames(opened, series, options, (frames) =>
      blame(output, () =>
        encode([...flags, `file:${draft}`], pixelsOf(frames), options.job?.signal),
      ),
    );
    await blame(output, () =>
      writeWhole(output, async (write) => {
        for await (const chunk of createReadStream(draft)) await write(chunk as Buffer);
      }),
    );
  });
  return [
    ...(sameSize(size, { width, height })
      ? []
      : [
          `it is ${sizeText({ width, height })}, since an MP4's sides must be even; a .webm keeps an odd size`,
        ]),
    ...(losesAlpha
      ? ['its background is black, since an MP4 has no transparency; a .webm has']
      : []),
  ];
}
