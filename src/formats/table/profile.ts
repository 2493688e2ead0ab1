import { checkCell } from '../errors.ts';
import { trimmed, type RawCell } from '../grid.ts';
import type { Values } from '../types.ts';
import { decimalsOf, type WrittenNumber } from '../../model/written-number.ts';
import { Shape, shapeOf } from '../values/shape.ts';

export const MAX_EXAMPLES = 5;
/** Categories and dates repeat, so the first few thousand are worth remembering. */
const REMEMBERED_SHAPES = 2000;
const YEAR = /^(?:19|20)\d\d$/;
const DOTTED = /^\d{1,4}(?:\.(?:0|[1-9]\d?))?$/;

/** What one column holds, gathered in one pass and true under any options. */
export class Profile {
  /** Percent and currency signs seen. */
  readonly units = new Set<string>();
  /** The most decimals on a value with a unit, under each mark. */
  readonly decimals = { point: 0, comma: 0 };
  onlyYears = true;
  /** The values, for as long as all are written as versions could be. */
  dotted? = new Set<string>();
  readonly #byShape = new Map<number, Values>();
  readonly #remembered = new Map<string | number | boolean, Values>();
  /** Runs out in a column whose values are mostly new, where looking them up only wastes time. */
  #credit = 2 * REMEMBERED_SHAPES;

  add(cell: RawCell, line: number): void {
    const value = typeof cell === 'string' ? trimmed(cell) : cell;
    if (value == null || value === '') return;
    const values = this.#recall(value) ?? this.#classify(value, line);
    if (values.count++ < MAX_EXAMPLES) values.examples.push({ line, value: String(value) });
  }

  /** The values whose shape passes a test. */
  where(test: (shape: number) => boolean | number): Values {
    const groups = [...this.#byShape].filter(([shape]) => test(shape)).map(([, values]) => values);
    return {
      count: groups.reduce((sum, { count }) => sum + count, 0),
      examples: groups
        .flatMap(({ examples }) => examples)
        .sort((a, b) => a.line - b.line)
        .slice(0, MAX_EXAMPLES),
    };
  }

  get count(): number {
    return this.where(() => true).count;
  }

  #recall(value: string | number | boolean): Values | undefined {
    if (this.#credit < 0) return undefined;
    const values = this.#remembered.get(value);
    this.#credit += values ? 1 : -1;
    return values;
  }

  #classify(value: string | number | boolean, line: number): Values {
    if (typeof value === 'string') checkCell(value, line);
    const shape = shapeOf(value, this.#noteUnit);
    this.onlyYears &&= YEAR.test(String(value));
    if (this.dotted && shape !== Shape.marker) {
      if (typeof value !== 'string' || !DOTTED.test(value)) this.dotted = undefined;
      else if (this.dotted.size < REMEMBERED_SHAPES) this.dotted.add(value);
    }
    let values = this.#byShape.get(shape);
    if (!values) this.#byShape.set(shape, (values = { count: 0, examples: [] }));
    if (this.#remembered.size < REMEMBERED_SHAPES) this.#remembered.set(value, values);
    return values;
  }

  readonly #noteUnit = ({ unit, digits }: WrittenNumber): void => {
    if (!unit) return;
    this.units.add(unit);
    this.decimals.point = Math.max(this.decimals.point, decimalsOf(digits, 'point'));
    this.decimals.comma = Math.max(this.decimals.comma, decimalsOf(digits, 'comma'));
  };
}
