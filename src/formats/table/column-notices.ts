import { formatCount } from '../../model/format.ts';
import { isTemporal } from '../../model/column.ts';
import { quote } from '../errors.ts';
import type { Example, Notice } from '../types.ts';
import { parseDate } from '../values/date.ts';
import { readValue, TYPE_NOUNS } from '../values/read-value.ts';
import { Shape } from '../values/shape.ts';
import type { ColumnPlan } from './columns.ts';
import { isUnsettledDuration } from './durations.ts';
import { holdsVersions } from './identifiers.ts';
import { numberIn } from './sums.ts';

/** A sentence for each reading of a column's values that its author may not have meant. */
function* guessesIn({ column, profile, spelling }: ColumnPlan): Generator<string> {
  const examples = (test: (shape: number) => boolean | number): Example[] =>
    profile.where(test).examples;
  const place = ({ value, line }: Example): string =>
    `${quote(value)} in column ${quote(column.name)} on line ${line}`;
  const read = ({ value }: Example): string =>
    String(readValue(value, { ...spelling, type: column.type, timeZone: 'UTC' }));

  if (column.type === 'number' && spelling.durations) {
    const [example] = [
      ...examples((it) => it & Shape.shortClock),
      ...examples((it) => it & Shape.duration),
    ];
    if (example)
      yield `Lengths of time are kept in seconds: ${place(example)} is ${read(example)}.`;
  }
  if (column.type === 'number' && profile.units.has('%')) {
    const bare = examples((it) => it & Shape[spelling.numberStyle] && !(it & Shape.percent)).find(
      ({ value }) => numberIn(value, spelling.numberStyle) !== 0,
    );
    if (bare) {
      const percent = Number((Number(read(bare)) * 100).toPrecision(12));
      yield `${place(bare)} has no percent sign, unlike others, so it was read as ${percent}%.`;
    }
  }
  if (isTemporal(column.type)) {
    const today = new Date().toISOString();
    const future = examples((it) => it & Shape.shortFutureYear).find((it) => read(it) > today);
    if (future)
      yield `${place(future)} has a two-digit year, and was read as ${read(future).slice(0, 4)}, in the future. Write the year in full if that is wrong.`;
  }
  if (column.type === 'text' && column.typedBy === 'values') {
    if (holdsVersions(column.name, profile))
      yield `Column ${quote(column.name)} is text, so that values such as 2.1 and 2.10 stay distinct.`;
    const [clock] = isUnsettledDuration(column.name, profile)
      ? examples((it) => it & Shape.shortClock)
      : [];
    if (clock)
      yield `${place(clock)} is text, since it could be hours or minutes. For hours, make the column a number; for minutes, add "min" to its name.`;
    const [first] = examples((it) => it === 0);
    const [, time = '', zone] = /^(.*:.*) \(?([A-Z]{3,4})\)?$/.exec(first?.value ?? '') ?? [];
    if (first && parseDate(time))
      yield `${place(first)} is text, since ${zone} does not name one time zone. Write its offset instead.`;
  }
}

/** An empty column, with rows that run out sooner on one side of it, may lie between two tables. */
function* sideBySide(plans: ColumnPlan[]): Generator<Notice> {
  const at = plans.findIndex(
    (it, index) => index > 1 && it.position > plans[index - 1]!.position + 1,
  );
  const heights = [plans.slice(0, at), plans.slice(at)].map((side) =>
    Math.max(...side.map(({ profile }) => profile.count)),
  );
  if (at < 0 || at > plans.length - 2 || heights[0] === heights[1]) return;
  const message = `The columns from ${quote(plans[at]!.column.name)} on may be another table, beside the first. If so, leave them out.`;
  yield { code: 'other-table', message };
}

export function* columnNotices(plans: ColumnPlan[], headerWidth: number): Generator<Notice> {
  yield* sideBySide(plans);
  for (const plan of plans) {
    const { column, position, profile, units } = plan;
    for (const message of guessesIn(plan)) yield { code: 'guess', message };
    const name = quote(column.name);
    if (headerWidth > 0 && position >= headerWidth) {
      const [first] = profile.where(() => true).examples;
      const message = `Line ${first?.line} has more cells than the header; they are in the new column ${name}.`;
      yield { code: 'extra-cells', message };
    }
    if (column.type === 'number' && units.size > 1) {
      const message = `Column ${name} mixes ${[...units].join(' and ')}; the amounts were not converted.`;
      yield { code: 'mixed-units', message };
    }
    if (column.type === 'number' && column.nearly) {
      const message = `Column ${name} was read as numbers, but they could be dates; if so, change its type to ${column.nearly.type}.`;
      yield { code: 'nearly', message, option: 'columns' };
    }
    const [misfit] = column.nearly?.misfits.examples ?? [];
    if (column.nearly && misfit) {
      const more = column.nearly.misfits.count - 1;
      const others =
        more > 0 ? `, nor ${more === 1 ? 'is' : 'are'} ${formatCount(more, 'other value')}` : '';
      const message = `Column ${name} is text because ${quote(misfit.value)} on line ${misfit.line} is not ${TYPE_NOUNS[column.nearly.type]}${others}.`;
      yield { code: 'nearly', message, option: 'columns' };
    }
  }
}
