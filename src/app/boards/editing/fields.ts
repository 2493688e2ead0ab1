import { dequal } from 'dequal';

/** Some fields of a board or widget. One that holds an object stands for just the keys it names. */
export type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function mapValues(fields: Fields, to: (value: unknown, key: string) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, to(value, key)]));
}

/** A row's present values for all that a patch names; null for what it lacks. */
export function valuesFor(row: Fields, patch: Fields): Fields {
  return mapValues(patch, (value, field) => {
    const present = row[field] ?? null;
    if (!isFields(value) || !isFields(present)) return present;
    return mapValues(value, (_, key) => present[key] ?? null);
  });
}

export function holds(row: Fields, expected: Fields): boolean {
  return dequal(valuesFor(row, expected), expected);
}

/** A patch as the database will have it: JSON has no undefined, so a cleared key is null. */
export function asStored(patch: Fields): Fields {
  const explicit = mapValues(patch, (value) =>
    isFields(value) ? mapValues(value, (setting) => setting ?? null) : (value ?? null),
  );
  return JSON.parse(JSON.stringify(explicit)) as Fields;
}

/** `title`, `config.goal`: what a patch touches. */
export function pathsOf(patch: Fields): string[] {
  return Object.entries(patch).flatMap(([field, value]) =>
    isFields(value) ? Object.keys(value).map((key) => `${field}.${key}`) : [field],
  );
}
