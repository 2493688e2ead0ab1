import type { Calendar, TimeUnit } from '../../model/calendar.ts';
import { formatCount } from '../../model/format.ts';
import type { QuotasResult } from '../../model/quotas.ts';
import type { Cell } from '../../model/row.ts';
import { BLANK_LABEL } from '../../widgets/labels/describe-filter.ts';
import { formatBucket } from '../../widgets/labels/format-bucket.ts';
import type { Doubt, Remedy } from '../boards/doubt.ts';

/** Words for what is amiss in a target's rows. */
export class SheetDoubts {
  readonly #sheet: string;
  readonly #remedy: Remedy | undefined;
  readonly #per: TimeUnit;
  readonly #calendar: Calendar;

  constructor(sheet: { id?: string; name: string }, per: TimeUnit, calendar: Calendar) {
    this.#sheet = `“${sheet.name}”`;
    this.#remedy = sheet.id === undefined ? undefined : { dataset: sheet.id };
    this.#per = per;
    this.#calendar = calendar;
  }

  /** `starts` is empty where rows are not dated. `whose` is for one group's quota. */
  missing(starts: number[], whose?: Cell): Doubt {
    const [first] = starts;
    const more =
      starts.length > 1 ? ` and ${formatCount(starts.length - 1, `more ${this.#per}`)}` : '';
    const when = first === undefined ? '' : this.#period(first) + more;
    const what =
      whose === undefined
        ? when
        : [String(whose ?? BLANK_LABEL), when].filter(Boolean).join(' in ');
    return {
      note: whose === undefined ? `No target ${when ? `for ${when}` : 'is set'}` : undefined,
      detail: `${this.#sheet} has no target ${what ? `for ${what}` : 'for these rows'}. Add a row, with 0 if none is due.`,
      remedy: this.#remedy,
    };
  }

  duplicate(cells: Cell[], start: number | undefined): Doubt {
    return {
      note: 'The target has a duplicate row',
      detail: `${this.#sheet} has a row twice${this.#place(cells, start)}. Remove one of them.`,
      remedy: this.#remedy,
    };
  }

  tooLong(): Doubt {
    return {
      note: 'No target for these dates',
      detail: `This range is too long for a target by ${this.#per}.`,
    };
  }

  notOne(): Doubt {
    return {
      note: 'No single target here',
      detail: `This metric does not add up, so its targets cannot either. Narrow the widget to rows and dates that have one target.`,
    };
  }

  /** What may be meant, and so takes no verdict away. */
  remark({ incompleteRows, repeated }: QuotasResult): Doubt | undefined {
    if (incompleteRows > 0) {
      const rows = formatCount(incompleteRows, 'row has', 'rows have');
      return {
        note: 'Some targets are blank, and left out',
        detail: `In ${this.#sheet}, ${rows} no target or no date.`,
        remedy: this.#remedy,
      };
    }
    if (!repeated) return undefined;
    const { rows, cells, start } = repeated;
    return {
      note: 'The target adds up repeated rows',
      detail: `${this.#sheet} has ${rows} rows${this.#place(cells, start)}, where most have one. They are added up.`,
      remedy: this.#remedy,
    };
  }

  #place(cells: Cell[], start: number | undefined): string {
    const whose = cells.map((cell) => String(cell ?? BLANK_LABEL)).join(', ');
    const words = [whose, start !== undefined && this.#period(start)].filter(Boolean);
    return words.length > 0 ? ` for ${words.join(' in ')}` : '';
  }

  #period(start: number): string {
    const { timeZone, fiscalYearStart = 1 } = this.#calendar;
    const name = (unit: TimeUnit): string =>
      formatBucket(new Date(start).toISOString(), unit, timeZone);
    const isFiscal = fiscalYearStart !== 1 && (this.#per === 'quarter' || this.#per === 'year');
    if (isFiscal) return `the ${this.#per} from ${name('month')}`;
    return this.#per === 'week' ? `the week of ${name('day')}` : name(this.#per);
  }
}
