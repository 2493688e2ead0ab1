import type { TableColumn } from '../../../formats/index.ts';
import type { ColumnId } from '../../../model/column.ts';
import type { Wishes } from '../../../widgets/starter/plan.ts';

/** Stands for a file's column until it has a real id, through renames and others being left out. */
export function previewId({ source }: TableColumn): ColumnId {
  return `file:${source}`;
}

/** `ids` has the dataset's id for each of the file's columns. */
export function wishesByRealIds(wishes: Wishes, file: TableColumn[], ids: ColumnId[]): Wishes {
  // A column that has gone keeps its preview id, which the plan then drops.
  const real = (id: Wishes['time']): Wishes['time'] =>
    ids[file.findIndex((column) => previewId(column) === id)] ?? id;
  const { measure, time, breakdown } = wishes;
  return { ...wishes, measure: real(measure), time: real(time), breakdown: real(breakdown) };
}
