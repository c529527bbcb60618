// ASPRS LAS 1.0 to 1.4, and LAZ, which is the same with its records compressed.
import type { Job } from '../../core/job.ts';
import { BATCH, inBatches } from '../../scene/batches.ts';
import { viewOf } from '../bytes.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { scalarType } from '../ply/header.ts';
import { notesOf } from '../splat-contents.ts';
import { readCloud } from './cloud.ts';
import { fieldsOf, hasWaveforms, type Field } from './las-fields.ts';
import { readLasHeader, type LasHeader, type NextRecords } from './las-header.ts';
import { geographyOf, systemCommentsOf } from './las-system.ts';
import { looksNamed } from './roles.ts';
import type { PointTable } from './table.ts';

function storedRecords(file: InputFile, { pointsAt, recordBytes }: LasHeader): NextRecords {
  const buffer = new Uint8Array(Math.min(BATCH * recordBytes, file.size));
  let position = pointsAt;
  return async (count) => {
    const records = await file.readInto(buffer.subarray(0, count * recordBytes), position);
    position += records.length;
    return records;
  };
}

const [INT, USHORT, DOUBLE] = ['int', 'ushort', 'double'].map(scalarType);

function decodeRecords(
  records: Uint8Array,
  recordBytes: number,
  fields: readonly Field[],
  rows: Float64Array,
): void {
  const view = viewOf(records);
  const count = Math.floor(records.length / recordBytes);
  for (const [column, { type, at: start, bits, scaling }] of fields.entries()) {
    for (let row = 0, at = start; row < count; row++, at += recordBytes) {
      // The types that are drawn are read in line, which is much faster.
      let value;
      if (type === INT) value = view.getInt32(at, true);
      else value = type === USHORT ? view.getUint16(at, true) : type.read(view, at, true);
      if (bits) value = (value >> bits[0]) & ((1 << bits[1]) - 1);
      rows[row * fields.length + column] = scaling ? value * scaling[0] + scaling[1] : value;
    }
  }
}

function tableOf(header: LasHeader): PointTable {
  const fields = fieldsOf(header);
  const names = fields.map(({ name }) => name);
  const clock = header.hasStandardTime ? 'standard, less 1e9 seconds' : 'seconds of the week';
  return {
    mostRows: header.count,
    names,
    roles: { position: [0, 1, 2], ...looksNamed(names) },
    leastWhite: 255,
    geography: geographyOf(header),
    comments: notesOf(
      ...systemCommentsOf(header),
      names.includes('gps_time') && `GPS time: ${clock}`,
    ),
    rest: hasWaveforms(header) ? ['the waveforms'] : [],
    types: () => Promise.resolve(fields.map(({ type, scaling }) => (scaling ? DOUBLE : type))),
    async read(file, wanted, take, job) {
      const nextRecords = header.isCompressed
        ? await (await import('./laz.ts')).unpackedRecords(file, header, job)
        : storedRecords(file, header);
      const chosen = wanted.map((column) => fields[column]);
      const rows = new Float64Array(Math.min(BATCH, header.count) * wanted.length);
      await inBatches(header.count, job, 'Reading', async (first, end) => {
        decodeRecords(await nextRecords(end - first), header.recordBytes, chosen, rows);
        await take(rows, end - first);
      });
    },
  };
}

export async function readLas(file: InputFile, job: Job): Promise<Contents> {
  const header = await readLasHeader(file);
  const { contents } = await readCloud(file, tableOf(header), job);
  return { ...contents, format: header.isCompressed ? 'laz' : 'las' };
}
