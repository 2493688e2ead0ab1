import { hashNumber } from '../store/hash.ts';
import { Interner, NONE } from '../store/interner.ts';
import { Vector } from '../store/vector.ts';

/** A column's value in each cell. Texts keep their codes, which last as long as the cell's rows. */
class CellVector extends Vector {
  override readonly dictionary: Vector['dictionary'];

  constructor({ type, dictionary }: Vector) {
    super(type, 0);
    this.dictionary = dictionary;
  }
}

function hashOf(vectors: Vector[], slot: number): number {
  let hash = 0;
  for (const vector of vectors) {
    const value = vector.at(slot);
    // NaN has more than one pattern of bits.
    hash = (Math.imul(hash, 31) + (Number.isNaN(value) ? 1 : hashNumber(value + 0))) | 0;
  }
  return hash;
}

/** Gives each combination of some columns' values an index, whose uses are its rows. */
export class CellIndex extends Interner {
  /** By cell, in the order of the columns. */
  readonly vectors: Vector[];
  readonly #columns: Vector[];

  constructor(columns: Vector[]) {
    super();
    this.#columns = columns;
    this.vectors = columns.map((column) => new CellVector(column));
  }

  /** The cell of a row that has been entered. */
  cellOf(slot: number): number {
    return this.table[this.#probe(slot)]!;
  }

  /** Counts a row into its cell. */
  enter(slot: number): number {
    const position = this.#probe(slot);
    const known = this.table[position]!;
    if (known !== NONE) return this.retain(known);

    const cell = this.claim(position);
    this.vectors.forEach((vector, index) => {
      if (cell >= vector.values.length) vector.reserve(this.end);
      vector.values[cell] = this.#columns[index]!.at(slot);
    });
    this.growIfCrowded();
    return cell;
  }

  protected hashAt(cell: number): number {
    return hashOf(this.vectors, cell);
  }

  #probe(slot: number): number {
    const mask = this.table.length - 1;
    for (let position = hashOf(this.#columns, slot) & mask; ; position = (position + 1) & mask) {
      const cell = this.table[position]!;
      if (cell === NONE || this.#holds(cell, slot)) return position;
    }
  }

  #holds(cell: number, slot: number): boolean {
    return this.vectors.every((vector, index) => {
      const [own, other] = [vector.at(cell), this.#columns[index]!.at(slot)];
      return own === other || (Number.isNaN(own) && Number.isNaN(other));
    });
  }
}
