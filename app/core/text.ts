/** Makes text from a file, or a file's name, safe for one line of a terminal or a title bar. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Quotes text from a file in a message, however long it is. */
export const quoted = (text: string): string =>
  `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;

export const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

export const grouped = (count: number): string => count.toLocaleString('en-US');

export const counted = (count: number, noun: string): string =>
  `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

export const mebibytes = (bytes: number): string => `${grouped(Math.ceil(bytes / 2 ** 20))} MiB`;

/** Breaks at spaces, and inside a word only if it is too wide for a line of its own. */
export function wrapText(text: string, width: number, widthOf: (text: string) => number): string[] {
  const lines: string[] = [];
  for (const paragraph of text.split('\n')) {
    let line = '';
    for (const word of paragraph.split(/(?<= )/)) {
      const pieces = widthOf(word.trimEnd()) > width ? Array.from(word) : [word];
      for (const piece of pieces) {
        if (line && widthOf((line + piece).trimEnd()) > width) {
          lines.push(line.trimEnd());
          line = '';
        }
        line += piece;
      }
    }
    lines.push(line.trimEnd());
  }
  return lines;
}

/** For things that flags count from 0. */
export const numbered = (index: number, count: number): string =>
  `${Number(index.toFixed(2))} (of 0 to ${grouped(count - 1)})`;
