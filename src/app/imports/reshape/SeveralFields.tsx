import type { ReactNode } from 'react';
import { formatCount } from '../../../model/format.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { FieldGroup } from '../../../ui/Field.tsx';
import { SegmentedControl } from '../../../ui/SegmentedControl.tsx';
import { datasetNameFor } from '../choices.ts';
import type { ReshapeProps } from './props.ts';
import styles from './Reshape.module.css';
import { NO_PLACES, separateSheets, sharedName, visibleSheets } from './several.ts';

type How = 'one' | 'stacked' | 'separate';

const SEPARATE_HINT =
  'The others follow by themselves. One that has a question, or updates a dataset, is shown first.';

/** Takes the files that came together, or a workbook's sheets, in one go. */
export function SeveralFields(props: ReshapeProps): ReactNode {
  const hasFiles = props.review.files.length > 1;
  const hasSheets = visibleSheets(props.table.detected).length > 1;
  if (!hasFiles && !hasSheets) return null;
  return (
    <div className={styles.several}>
      {hasFiles && <Files {...props} />}
      {hasSheets && <Sheets {...props} />}
    </div>
  );
}

/** The dataset's name for the next choice, unless the person has typed their own. */
function renamed(name: string, names: Record<How, string>, from: How, to: How): string {
  return name === names[from] ? names[to] : name;
}

function Files({ review, choices }: ReshapeProps): ReactNode {
  const { several, options } = choices;
  const how = several.files ?? 'one';
  const hints = {
    one: undefined,
    stacked: 'One dataset, with each file’s name in a column.',
    separate: SEPARATE_HINT,
  };
  function choose(next: How): void {
    const restacks = next === 'stacked' || how === 'stacked';
    const files = next === 'one' ? undefined : next;
    const own = datasetNameFor(review.file.name);
    const stacked = sharedName(review.files.map(({ name }) => datasetNameFor(name)));
    const name = renamed(choices.name, { one: own, stacked, separate: own }, how, next);
    review.choose(
      restacks
        ? {
            name,
            several: { files, separateSheetsBut: undefined },
            options: { ...options, ...NO_PLACES },
            // The first file's name says nothing of the others' part.
            part: undefined,
          }
        : { name, several: { ...several, files } },
    );
  }
  return (
    <FieldGroup label={`These ${formatCount(review.files.length, 'file')}`} hint={hints[how]}>
      <SegmentedControl<How>
        label="Files"
        value={how}
        options={[
          { value: 'one', label: 'One at a time' },
          { value: 'stacked', label: 'Stacked into one' },
          { value: 'separate', label: 'A dataset each' },
        ]}
        onChange={choose}
      />
    </FieldGroup>
  );
}

function Sheets(props: ReshapeProps): ReactNode {
  const { review, table, choices } = props;
  const { several, options } = choices;
  const how = options.sheets ? 'stacked' : several.separateSheetsBut ? 'separate' : 'one';
  const hints = {
    one: undefined,
    stacked: 'One dataset, with each sheet’s name in a column.',
    separate: SEPARATE_HINT,
  };
  function choose(next: How): void {
    const sheets = next === 'stacked' ? 'all' : undefined;
    const restacks = next === 'stacked' || how === 'stacked';
    // The sheet is pinned, since next time another may come first.
    const { sheet } = table.detected;
    const own = datasetNameFor(review.file.name);
    const separate = datasetNameFor(review.file.name, sheet);
    review.choose({
      name: renamed(choices.name, { one: own, stacked: own, separate }, how, next),
      several: { ...several, separateSheetsBut: next === 'separate' ? [] : undefined },
      options: {
        ...options,
        ...(restacks && NO_PLACES),
        sheets,
        ...(next === 'separate' && { sheet }),
      },
    });
  }
  const count = formatCount(visibleSheets(table.detected).length, 'sheet');
  return (
    <FieldGroup label={`The workbook’s ${count}`} hint={hints[how]}>
      <SegmentedControl<How>
        label="Sheets"
        value={how}
        options={[
          { value: 'one', label: 'Just one' },
          { value: 'stacked', label: 'Stacked into one' },
          { value: 'separate', label: 'A dataset each', disabled: several.files === 'stacked' },
        ]}
        onChange={choose}
      />
      {how !== 'one' && several.files !== 'stacked' && <SheetTicks {...props} />}
    </FieldGroup>
  );
}

function SheetTicks({ review, table, choices: { several, options } }: ReshapeProps): ReactNode {
  const { detected, saved } = table;
  const names = visibleSheets(detected);
  const stacked = options.sheets === 'all' ? saved.map(({ sheet }) => sheet) : options.sheets;
  const taken = stacked ?? [detected.sheet, ...separateSheets(several, detected)];

  function tick(name: string, isTaken: boolean): void {
    const sheets = names.filter((it) => (it === name ? isTaken : taken.includes(it)));
    const others = names.filter((it) => !sheets.includes(it));
    review.choose(
      stacked
        ? { several: { ...several, stackedSheetsBut: others }, options: { ...options, sheets } }
        : { several: { ...several, separateSheetsBut: others } },
    );
  }
  return (
    <div className={styles.ticks}>
      {names.map((name) => (
        <Checkbox
          key={name}
          label={name}
          checked={taken.includes(name)}
          disabled={name === taken[0] && (!stacked || taken.length === 1)}
          onChange={(isTaken) => tick(name, isTaken)}
        />
      ))}
    </div>
  );
}
