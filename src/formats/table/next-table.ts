import { isFilled, textOf, type Grid, type RawRow } from '../grid.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import { followsGap, type Header } from './header.ts';
import { EXCUSE, SUMMARY_TITLE } from '../values/labels.ts';
import { isValue, sampleRow, typedColumns } from './sample.ts';

const TITLE_LINES = 4;
const SAMPLED_ROWS = 30;

function widthOf(row: RawRow | undefined): number {
  return (row ?? []).findLastIndex(isFilled) + 1;
}

/**
 * Makes a test of whether another table begins at a row. That takes a gap, perhaps a title, and then
 * names: over columns that held values, or over another number of columns.
 */
export function nextTableTest(grid: Grid, header: Header): (index: number) => boolean {
  const names = Array.from(
    (header.row === undefined ? undefined : grid.row(header.row)) ?? [],
    textOf,
  );
  const first = grid.head(header.bodyStart + SAMPLED_ROWS).slice(header.bodyStart);
  const sample = first.map((row) => sampleRow(row, false));
  const typedInSample = typedColumns(sample);

  return (index) => {
    const above = index - header.bodyStart;
    if (above < 1 || !followsGap(grid, index) || (above > 1 && followsGap(grid, index - 1)))
      return false;
    const rows = Array.from({ length: TITLE_LINES + 2 }, (_, at) => grid.row(index + at) ?? []);
    const titles = rows.findIndex((row) => row.filter(isFilled).length > 1);
    const [top, next] = rows.slice(titles);
    if (titles < 0 || !top || !next) return false;
    if (titles > 0 && SUMMARY_TITLE.test(textOf(rows[0]?.find(isFilled)))) return true;

    const texts = Array.from(top, textOf);
    const isRepeat = names.length > 0 && names.every((name, at) => name === (texts[at] ?? ''));
    const hasValues = texts.some((text) => text !== '' && isValue(kindOf(shapeOf(text))));
    if (isRepeat || hasValues || next.filter(isFilled).length < 2) return false;

    // A name of the first table's heads another column, as when a lookup table follows.
    if (texts.some((text, at) => text !== '' && names.includes(text) && names[at] !== text))
      return true;

    const typed = above < SAMPLED_ROWS ? typedColumns(sample.slice(0, above)) : typedInSample;
    const isName = (at: number): boolean => {
      const text = texts[at] ?? '';
      const isLowerThanHeader = /^\p{Ll}/u.test(text) && /^\p{Lu}/u.test(names[at] ?? '');
      const isWord = /\p{L}/u.test(text) && kindOf(shapeOf(text)) === 'text';
      return isWord && !/^\d/.test(text) && !EXCUSE.test(text) && !isLowerThanHeader;
    };
    const named = typed.filter((column) => isName(column.index));
    if (named.length > 0 && named.length >= typed.filter((it) => texts[it.index]).length)
      return true;

    const width = widthOf(top);
    const { kinds } = sampleRow(next, false);
    const headsNewValues = kinds.some(
      (kind, at) =>
        isValue(kind) &&
        isName(at) &&
        sample.slice(0, above).every((it) => it.kinds[at] === 'text'),
    );
    const isOtherWidth = width !== widthOf(names) && width === widthOf(next);
    return (isOtherWidth && (titles > 0 || headsNewValues)) || (titles > 0 && headsNewValues);
  };
}
