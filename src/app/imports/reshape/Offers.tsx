import type { ReactNode } from 'react';
import type { ReadOptions } from '../../../formats/options.ts';
import type { Reshaping } from '../../../formats/types.ts';
import { formatCount } from '../../../model/format.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { Select, type Option } from '../../../ui/Select.tsx';
import type { ReshapeProps } from './props.ts';
import styles from './Reshape.module.css';

const YEARS = { ahead: 5, back: 30 };
/** Labels that head groups stand on the left. Further right, a blank is rarely one to fill. */
const LABEL_COLUMNS = 3;

function periodsLabel(periods: Reshaping['periods']): string {
  if (!periods) return 'Turn period columns into rows';
  const { columns } = periods;
  const span = [...new Set([columns[0], columns.at(-1)])].join(' to ');
  return `Turn ${formatCount(columns.length, 'period column')} into rows (${span})`;
}

function yearOptions(inTitle: number | undefined, chosen: ReadOptions['year']): Option[] {
  const latest = new Date().getFullYear() + YEARS.ahead;
  const near = Array.from({ length: YEARS.ahead + YEARS.back }, (_, step) => latest - step);
  const years = new Set(typeof chosen === 'number' ? [...near, chosen] : near);
  return [
    ...(inTitle ? [{ value: 'title', label: `${inTitle}, as the file says` }] : []),
    ...[...years].map((year) => ({ value: String(year), label: String(year) })),
  ];
}

/** Turning period columns into rows, and filling labels down. */
export function Offers({ review, table, choices: { options } }: ReshapeProps): ReactNode {
  const { periods, fillDown } = table.reshaping;
  const { unpivot = false, fillDown: filled = [], year } = options;
  const leading = table.allColumns.slice(0, LABEL_COLUMNS).map(({ source }) => source);
  const fillable = fillDown.filter(
    ({ source, evident }) => evident || [...filled, ...leading].includes(source),
  );
  if (!periods && !unpivot && fillable.length === 0) return null;

  function fill(source: string, isFilled: boolean): void {
    const others = filled.filter((it) => it !== source);
    review.chooseOptions({ fillDown: isFilled ? [...others, source] : others });
  }
  return (
    <div role="group" aria-label="Reshaping" className={styles.ticks}>
      {(periods ?? unpivot) && (
        <Checkbox
          label={periodsLabel(periods)}
          checked={unpivot}
          onChange={(isTicked) =>
            review.chooseOptions({
              unpivot: isTicked,
              year: year ?? (periods?.yearInTitle ? 'title' : undefined),
            })
          }
        />
      )}
      {unpivot && periods?.needsYear && (
        <Select
          size="sm"
          aria-label="Year of the first period"
          placeholder="Year…"
          className={styles.narrow}
          value={year === 'title' && !periods.yearInTitle ? undefined : year?.toString()}
          options={yearOptions(periods.yearInTitle, year)}
          onChange={(value) =>
            review.chooseOptions({ year: value === 'title' ? value : Number(value) })
          }
        />
      )}
      {fillable.map(({ source, blanks }) => (
        <Checkbox
          key={source}
          label={`Fill “${source}” down (${formatCount(blanks, 'blank')})`}
          checked={filled.includes(source)}
          onChange={(isFilled) => fill(source, isFilled)}
        />
      ))}
    </div>
  );
}
