// Numbers as spreadsheets write them: with a decimal point or comma, and perhaps in thousands.

export type DecimalMark = '.' | ',';

/** After these, a point or a comma can only be the decimal mark. */
const SPACED = "(['’ \u00a0\u202f]\\d{3})+";

const spelling = (mark: string, groupings: string): RegExp =>
  new RegExp(
    `^[+-]?(\\d*|[1-9]\\d{0,2}(${SPACED}|([${groupings}]\\d{3})+))([${mark}]\\d*)?(e[+-]?\\d+)?$`,
    'i',
  );
const SPELLINGS = { '.': spelling('.', ','), ',': spelling(',', '.') };
const MOST_LENGTH = 400;

/** What programs write for a value that they do not have. */
const NO_VALUE =
  /^([+-]?nan(\(\w*\))?|n\/?a|<?null>?|none|#(n\/[av]|value!|div\/0!|ref!|num!|name\?)|)$/i;
const INFINITY = /^([+-]?)inf(inity)?$/i;

function spelt(cell: string, mark: DecimalMark): number | undefined {
  const text = cell.trim().replace('−', '-');
  if (text.length > MOST_LENGTH || !SPELLINGS[mark].test(text)) return undefined;
  const value = Number(
    text.replace(mark === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.'),
  );
  return text === '' || Number.isNaN(value) ? undefined : value;
}

const PLAIN_WITH_COMMA = /^-?\d+(,\d+)?$/;

/** Undefined for text, and NaN for an empty cell. `mark` settles what "1,234" and "1.234" are. */
export function numberIn(cell: string, mark: DecimalMark): number | undefined {
  if (mark === '.') {
    const value = Number(cell);
    if (value || (value === 0 && cell.trim())) return value;
  } else if (PLAIN_WITH_COMMA.test(cell)) return Number(cell.replace(',', '.'));
  const value = spelt(cell, mark) ?? spelt(cell, mark === '.' ? ',' : '.');
  if (value !== undefined) return value;
  const sign = INFINITY.exec(cell.trim())?.[1];
  if (sign !== undefined) return Number(`${sign}Infinity`);
  return NO_VALUE.test(cell.trim()) ? NaN : undefined;
}

export const isText = (cell: string): boolean => numberIn(cell, '.') === undefined;

/** NaN is one if it is spelt out, as programs that compute do. */
export const isNumber = (cell: string): boolean =>
  !Number.isNaN(numberIn(cell, '.') ?? NaN) || (/^[+-]?nan/i.test(cell) && !isText(cell));

/** The mark that most of the cells can only have been written with. */
export function provenMark(cells: readonly string[]): DecimalMark | undefined {
  let lead = 0;
  for (const cell of cells) {
    if (!/[.,]/.test(cell)) continue;
    lead += Number(spelt(cell, '.') !== undefined) - Number(spelt(cell, ',') !== undefined);
  }
  if (lead === 0) return undefined;
  return lead > 0 ? '.' : ',';
}

/** Such as "1,234". */
export const isAmbiguous = (cell: string): boolean => /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell);

/** Such as "1,234.5" or "1.234.567". */
export const isInThousands = (cell: string): boolean =>
  isNumber(cell) && /[.,]\d{3}[.,]/.test(cell);
