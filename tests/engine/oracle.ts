import { PGlite } from '@electric-sql/pglite';
import { TIME_UNITS } from '../../src/model/calendar.ts';
import { MAX_MARKS } from '../../src/model/result.ts';
import * as sql from './oracle-sql.ts';
import { ALL_COLUMNS } from './scenarios.ts';

const OTHER = '"other"';
const millisecondsOf = (time) => `(extract(epoch from ${time}) * 1000)::float8`;

/** Answers the engine's queries from scratch, in PostgreSQL. */
export class Oracle {
  db = new PGlite();

  async create() {
    const stored = ALL_COLUMNS.filter(({ formula }) => !formula);
    const computed = ALL_COLUMNS.filter(({ formula }) => formula);
    await this.db.exec(`
      create table stored (id float8, ${stored.map(({ id }) => `${id} ${sql.sqlTypeOf(id)}`).join()});
      create view orders as select stored.*, ${computed.map((it) => `${it.sql} as ${it.id}`).join()}
      from stored, cast(current_setting('test.now') as timestamptz) now`);
  }

  async clear() {
    await this.db.exec('truncate stored');
  }

  async setClock(clock) {
    this.clock = clock;
    const now = new Date(clock.now).toISOString();
    await this.db.exec(`set timezone = '${clock.timeZone}'; set test.now = '${now}'`);
  }

  async apply({ put = [], remove = [] }) {
    const rows = [...new Map(put)].map(([id, cells]) => ({ id, ...cells }));
    const gone = [...remove, ...rows.map(({ id }) => id)];
    await this.db.query('delete from stored where id = any($1)', [gone]);
    await this.db.query(
      'insert into stored select * from jsonb_populate_recordset(null::stored, $1)',
      [rows],
    );
  }

  answer(query) {
    const measured = { any: query.measures?.map(({ filter }) => filter) ?? [] };
    return this[query.kind](query, sql.condition({ all: [query.filter, measured] }, this.clock));
  }

  async select(text) {
    return (await this.db.exec(`select ${text}`))[0].rows;
  }

  async one(value, from = '') {
    return (await this.select(`${value} as value ${from}`))[0].value;
  }

  async rows({ search, sort, offset, limit }, filter) {
    const found = search ? ALL_COLUMNS.map(({ id }) => sql.found(id, search)) : ['true'];
    const order = sort.flatMap(({ column, descending, order: given }) => [
      ...(given ? [sql.ordering(sql.placeIn(given, column), 'number', descending)] : []),
      sql.ordering(column, sql.typeOf(column), descending),
    ]);
    const cells = ALL_COLUMNS.map(({ id, type }) => `'${id}', ${sql.cell(id, type)}`);
    const rows = await this.select(`id, jsonb_strip_nulls(jsonb_build_object(${cells.join()})) cells
      from orders where ${filter} and (${found.join(' or ')}) order by ${[...order, 'id'].join()}`);
    const window = rows.slice(offset, offset + limit).map(({ id, cells }) => [id, cells]);
    return { kind: 'rows', offset, rows: window, rowCount: rows.length };
  }

  async points({ x, y, series }, filter) {
    const cells = Object.entries({ x, y, series })
      .filter(([, column]) => column)
      .map(([name, column]) => `${sql.cell(column, sql.typeOf(column))} ${name}`);
    const points = await this.select(`id, ${cells.join()} from orders
      where ${filter} and ${x} is not null and ${y} is not null order by id`);
    return { kind: 'points', points, rowCount: points.length };
  }

  async summary(query, filter) {
    const { period, measures } = query;
    const range = period && sql.bounds(period.range, this.clock);
    const [span] = range
      ? await this.select(
          `${millisecondsOf(range.start)} start, ${millisecondsOf(range.end)} "end"`,
        )
      : [];
    const soFar = range && query.soFar ? this.elapsed(period.column, range, span)[0] : 'true';
    const from = `from orders where ${filter} and ${range ? sql.within(period.column, range) : 'true'} and ${soFar}`;
    const cells = measures.map((it) =>
      sql.cell(sql.aggregate(it, this.clock), sql.measureType(it)),
    );
    const values = `jsonb_build_array(${cells.join()})`;
    const context = { query, range, from, values };

    const [totals] = await this.select(`${values} totals, count(*)::int "rowCount" ${from}`);
    const result = { kind: 'summary', ...totals, ...(await this.groupings(context)) };
    if (!range) return result;
    result.period = span;
    if (query.compare) result.comparison = await this.comparison(context, filter, span);
    return result;
  }

  async groupings(context) {
    const { query, from, values } = context;
    const [first, second] = query.groupBy;
    if (!first) return { marks: [], series: [], groupCount: 0, reduced: false };
    const axis = await this.axis(context, first, query.order, MAX_MARKS, true);
    const { groups: marks, division, groupCount, reduced } = axis;
    const room = second?.most
      ? second.most + 1
      : Math.max(20, Math.floor(MAX_MARKS / Math.max(marks.length, 1)));
    const split = second && (await this.axis(context, second, undefined, room, false));
    const inner =
      query.inner && (await this.axis(context, query.inner, undefined, MAX_MARKS, false));

    /** Measures the rows by some axes, and gives a way to look up one group of each. */
    const crossing = async (...axes) => {
      const names = `jsonb_build_array(${axes.map(({ folded }) => folded).join()})`;
      const rows = await this.select(`${names} names, ${values} "values" ${from} group by 1`);
      const found = new Map(rows.map((it) => [JSON.stringify(it.names), it.values]));
      const nameOf = ({ key, other }) => (other ? JSON.parse(OTHER) : key);
      return (...groups) => found.get(JSON.stringify(groups.map(nameOf))) ?? null;
    };
    if (split) {
      const cell = await crossing(axis, split);
      for (const mark of marks) mark.bySeries = split.groups.map((it) => cell(mark, it));
    }
    if (inner) {
      const pair = await crossing(axis, inner);
      const cell = split && (await crossing(axis, inner, split));
      for (const mark of marks) {
        mark.inner = inner.groups
          .map((group) => ({
            ...group,
            values: pair(mark, group),
            bySeries: split?.groups.map((it) => cell(mark, group, it)),
          }))
          .filter((it) => it.values);
      }
    }
    return {
      marks,
      series: split?.groups ?? [],
      ...division,
      seriesBy: split?.division,
      innerBy: inner && (inner.division ?? {}),
      groupCount,
      reduced: [{ reduced }, split, inner].some((it) => it?.reduced),
    };
  }

  async axis(context, grouping, order, limit, unbroken) {
    const { query, from, values } = context;
    const type = grouping.cycle ? 'number' : sql.typeOf(grouping.column);
    const buckets = await this.buckets(context, grouping);
    const key = buckets?.key ?? grouping.column;
    const sorted = buckets?.sorted ?? 'k';
    const score = (descending) =>
      sql.ordering(
        sql.aggregate(query.measures[0], this.clock),
        sql.measureType(query.measures[0]),
        descending,
      );
    const [byMeasure, descending] = [order?.by === 'measure', order?.descending ?? false];
    const byKey = sql.ordering(sorted, type, descending && !byMeasure);
    const all = await this.select(`${sql.cell('k', type)} "key", ${values} "values",
        row_number() over (order by ${score(!byMeasure || descending)}, ${sql.ordering(sorted, type)}) rank
      from (select *, ${key} k ${from}) keyed group by k
      order by ${byMeasure ? `k is null, ${score(descending)}, ` : ''} ${byKey}`);

    const count = grouping.top ?? limit;
    let groups = all
      .filter(({ rank }) => rank <= count)
      .map(({ key, values }) => ({ key, values }));
    const name = `coalesce(${sql.cell(key, type)}, 'null')`;
    const shown = `'${JSON.stringify(groups.map((it) => it.key))}'::jsonb @> ${name}`;
    if (all.length > count && grouping.other) {
      groups.push({
        key: null,
        other: true,
        values: await this.one(values, `${from} and not ${shown}`),
      });
    }
    if (buckets && unbroken && !grouping.top && !byMeasure) {
      const nothing = await this.one(values, 'from orders where false');
      const byStart = new Map(groups.map((group) => [group.key, group]));
      const run = buckets.starts.map(
        (key) => byStart.get(key) ?? { key, values: nothing, empty: true },
      );
      groups = [
        ...(descending ? run.toReversed() : run),
        ...groups.filter((it) => it.key === null),
      ];
    }
    return {
      groups,
      folded: `case when ${shown} then ${name} else '${OTHER}' end`,
      division: buckets?.division,
      groupCount: all.length,
      reduced: Boolean(buckets?.coarsened) || (!grouping.top && all.length > count),
    };
  }

  buckets(context, grouping) {
    if (grouping.bin) return this.bins(context, grouping);
    if (grouping.cycle) return this.cycle(context, grouping);
    return grouping.unit && this.timeUnit(context, grouping);
  }

  async cycle({ from }, { column, cycle }) {
    const key = sql.place(column, cycle);
    const inOrder = (place) =>
      cycle === 'weekday' ? `((${place} + 7 - ${this.clock.weekStart}) % 7)` : place;
    const starts = await this
      .select(`n from generate_series(${cycle === 'weekday' ? '1, 7' : '0, 23'}) n,
      (select min(${inOrder(key)}) low, max(${inOrder(key)}) high ${from}) extent
      where ${inOrder('n')} between low and high order by ${inOrder('n')}`);
    return { division: { cycle }, key, sorted: inOrder('k'), starts: starts.map(({ n }) => n) };
  }

  /** Takes the first round width whose bins are few enough. */
  async bins({ from }, { column, bin: asked, most = MAX_MARKS }) {
    const isAuto = asked === 'auto';
    const narrowest = isAuto
      ? 'case when has_fractions and high > low then 1e-9 else 1 end'
      : asked;
    const [{ width, first, last }] = await this
      .select(`width, floor(low / width) "first", floor(high / width) "last"
      from (select min(${column}) low, max(${column}) high, bool_or(${column} % 1 <> 0) has_fractions ${from}) extent,
        generate_series(0, 14) zeros, unnest(array[1, 2, 5]) factor,
        lateral (select trim_scale((${narrowest}) * factor * 10::numeric ^ zeros) width) tried
      where low is null or floor(high / width) - floor(low / width) < ${isAuto ? Math.min(most, 24) : most}
      order by width limit 1`);
    const starts = await this.select(
      `(n * ${width})::float8 "key" from generate_series(${first}::int, ${last}::int) n`,
    );
    return {
      division: { bin: Number(width) },
      coarsened: !isAuto && Number(width) !== asked,
      key: `(floor(${column} / ${width}) * ${width})`,
      starts: starts.map(({ key }) => key),
    };
  }

  /** Tries each unit in turn, until its buckets are few enough. */
  async timeUnit({ query, range, from }, { column, unit: asked, most: limit = MAX_MARKS }) {
    const type = sql.typeOf(column);
    const extent =
      query.period?.column === column
        ? `select ${range.start} low, ${sql.lastMoment(range.end)} high`
        : `select min(${column})::timestamptz low, max(${column})::timestamptz high ${from}`;
    const units = TIME_UNITS.slice(Math.max(TIME_UNITS.indexOf(asked), 0)).filter(
      (unit) => type === 'datetime' || !sql.isPartOfDay(unit),
    );
    const most = asked === 'auto' ? Math.min(limit, 100) : limit;
    for (const unit of units) {
      const start = (time, count) => sql.unitStart(time, unit, this.clock, count);
      const [{ over }] = await this.select(
        `${start('low', most)} <= high "over" from (${extent}) extent`,
      );
      if (over && unit !== 'year') continue;
      const typed = (time) => `${time}::${sql.sqlTypeOf(column)}`;
      const starts = await this.select(`${sql.cell(typed(start('low', 'n')), type)} "key"
        from (${extent}) extent, generate_series(0, ${MAX_MARKS}) n where ${start('low', 'n')} <= high order by n`);
      const coarsened = asked !== 'auto' && unit !== units[0];
      return {
        division: { unit },
        coarsened,
        key: typed(start(column)),
        starts: starts.map(({ key }) => key),
      };
    }
  }

  async comparison({ query, range, values }, filter, span) {
    const [current, previous] = this.elapsed(query.period.column, range, span);
    const totals = (side) => this.one(values, `from orders where ${filter} and ${side}`);
    return { current: await totals(current), previous: await totals(previous) };
  }

  /** Conditions for the range and the one before it, each as far as the range has elapsed. */
  elapsed(column, range, span) {
    const { now } = this.clock;
    const sides =
      sql.typeOf(column) === 'date'
        ? this.elapsedDays(column, range)
        : this.elapsedMinutes(column, range);
    return sides.map(
      ({ whole, elapsed }) =>
        `${whole} and ${now >= span.end ? 'true' : now < span.start ? 'false' : elapsed}`,
    );
  }

  elapsedDays(column, range) {
    const [first, today] = [`(${range.start})::date`, `${sql.nowOf(this.clock)}::date`];
    const back = sql.isPartOfDay(range.unit)
      ? sql.length(`${sql.lastMoment(range.end)}::date - ${first} + 1`, 'day')
      : sql.length(range.count, range.unit);
    return [
      { whole: sql.within(column, range), elapsed: `${column} <= ${today}` },
      {
        whole: `${column} >= ${first} - ${back} and ${column} < ${first}`,
        elapsed: `${column} <= ${today} - ${back}`,
      },
    ];
  }

  elapsedMinutes(column, range) {
    const { count, unit } = range;
    const minute = `date_trunc('minute', ${sql.nowOf(this.clock)})`;
    const back = sql.length(count, unit);
    const wall = `(${minute}::timestamp - ${back})`;
    const firstShown = `(select min(t) from generate_series(${wall}::timestamptz - interval '1 hour',
      ${wall}::timestamptz, '1 minute') t where t::timestamp >= ${wall})`;
    const then = sql.isPartOfDay(unit) ? `${minute} - ${back}` : firstShown;
    const monthTooShort = `(${wall} + ${back} < ${minute}::timestamp and ${column}::date <= ${wall}::date)`;
    const previous = {
      start: sql.unitStart(range.start, unit, this.clock, -count),
      end: range.start,
    };
    return [
      { whole: sql.within(column, range), elapsed: `date_trunc('minute', ${column}) <= ${minute}` },
      {
        whole: sql.within(column, previous),
        elapsed: `(date_trunc('minute', ${column}) <= ${then} or ${monthTooShort})`,
      },
    ];
  }
}
