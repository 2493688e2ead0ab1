import type { ColumnDraft, ColumnType, NumberFormat } from '../../model/column.ts';
import { nameKey, uniqueNames } from '../names.ts';
import type { NumberStyle, ReadOptions } from '../options.ts';
import type { Conversion, Question, TableColumn } from '../types.ts';
import { Shape } from '../values/shape.ts';
import { durationsIn } from './durations.ts';
import { sourcesOf, type Frame } from './frame.ts';
import { holdsCodes, holdsVersions, holdsYears } from './identifiers.ts';
import { Profile } from './profile.ts';
import {
  conversionTo,
  datesInDisguise,
  inferType,
  questionAbout,
  sharedNumberStyle,
  spellingOf,
  type Spelling,
} from './typing.ts';

/** A column, with what it takes to read its cells. */
export interface ColumnPlan {
  column: TableColumn;
  /** Its place in the grid's rows. */
  position: number;
  profile: Profile;
  spelling: Spelling;
  /** The percent and currency signs that its values have, or that a workbook shows. */
  units: Set<string>;
  question?: Question;
}

export function displayFormat(
  name: string,
  profile: Profile,
  style: NumberStyle,
): NumberFormat | undefined {
  const [unit, otherUnit] = profile.units;
  const decimals = Math.min(profile.decimals[style], 10);
  if (unit && !otherUnit) {
    return unit === '%'
      ? { style: 'percent', decimals }
      : { style: 'currency', currency: unit, decimals };
  }
  return holdsYears(name, profile) || holdsCodes(name, profile) ? { style: 'bare' } : undefined;
}

/** The one with exactly this name, or else with the same but for case and spacing. */
function named<T extends ColumnDraft>(
  columns: T[] | undefined,
  name: string,
  taken: string[],
): T | undefined {
  return (
    columns?.find((column) => column.name === name) ??
    columns?.find(
      (column) => nameKey(column.name) === nameKey(name) && !taken.includes(column.name),
    )
  );
}

function conversionsOf(profile: Profile, spelling: Spelling): Record<ColumnType, Conversion> {
  const to = (type: ColumnType): Conversion => conversionTo(type, profile, spelling);
  return {
    text: to('text'),
    number: to('number'),
    boolean: to('boolean'),
    date: to('date'),
    datetime: to('datetime'),
  };
}

export function planColumns(frame: Frame, options: ReadOptions): ColumnPlan[] {
  const { headings } = frame;
  const namesInFile = sourcesOf(frame);
  const settings = namesInFile.map((name) => options.columns?.find((it) => it.source === name));
  const names = uniqueNames(
    namesInFile.map((name, index) => settings[index]?.name?.trim() || name),
  );
  const preferences = {
    numberStyle: options.numberStyle ?? sharedNumberStyle(frame.profiles) ?? frame.numberStyle,
    dateOrder: options.dateOrder,
  };

  return names.flatMap((name, position) => {
    const profile = frame.profiles[position] ?? new Profile();
    if (!headings[position] && profile.count === 0) return [];

    const { type: chosen, omit = false } = settings[position] ?? {};
    const known = named(options.known, name, names);
    const inWorkbook = frame.formats?.[position];
    const expectsNumbers = (known?.type ?? chosen) === 'number' || inWorkbook?.style === 'duration';
    const durations = durationsIn(name, profile, expectsNumbers, chosen === 'number');
    const spelling = { ...spellingOf(profile, preferences), durations };
    const declared = frame.declared?.columns.find((it) => it.name === headings[position]);
    // An export may have been edited since, so its word counts only while its values fit.
    const trusted =
      declared && conversionTo(declared.type, profile, spelling, true).misfits.count === 0;
    const given = known?.type ?? chosen ?? (trusted ? declared.type : undefined);
    const inferred =
      given || holdsVersions(name, profile) ? undefined : inferType(profile, spelling);
    const type = given ?? inferred?.type ?? 'text';
    const nearly = inferred?.type === 'number' ? datesInDisguise(name, profile) : inferred?.nearly;
    const byDataset = known && chosen !== known.type;
    const units = new Set([...profile.units, ...(frame.units?.[position] ?? [])]);
    const inText: NumberFormat | undefined = durations
      ? { style: 'duration' }
      : displayFormat(name, profile, spelling.numberStyle);
    const shown = units.size > 1 ? undefined : (inWorkbook ?? inText);
    const format = trusted ? declared.format : shown;

    const column: TableColumn = {
      name: known?.name ?? name,
      type,
      ...(type === 'number' && format && { format }),
      source: namesInFile[position] ?? name,
      typedBy: byDataset ? 'dataset' : chosen ? 'option' : 'values',
      omitted: omit,
      blanks: frame.rows.length - profile.count,
      ...conversionTo(type, profile, spelling, byDataset),
      conversions: conversionsOf(profile, spelling),
      ...(nearly && { nearly }),
      ...(inferred?.type === 'date' &&
        profile.where((shape) => shape & Shape.midnight).count > 0 && { atMidnight: true }),
    };
    return [
      {
        column,
        position,
        profile,
        spelling,
        units,
        question: questionAbout(column, profile, preferences),
      },
    ];
  });
}
