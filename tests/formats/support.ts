import { expect } from 'vitest';
import { assertSettled, FormatError, readTable } from '../../src/formats/index.ts';

/** A reading in brief: `name:type` for each column, the rows, and the notices' codes. */
export async function brief(file, options = {}) {
  const table = await readTable(file, options);
  assertSettled(table);
  return {
    columns: table.columns.map(({ name, type }) => `${name}:${type}`).join('|'),
    rows: table.rows(),
    notices: table.notices.map(({ code }) => code),
  };
}

export async function faultOf(file, options = {}) {
  const error = await brief(file, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FormatError);
  return { ...error.fault, message: error.message };
}

export { sheetOf, workbookOf, zipOf } from './workbooks.ts';
