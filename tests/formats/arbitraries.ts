import fc from 'fast-check';

const moments = fc.date({
  min: new Date('1850-01-01'),
  max: new Date('2200-01-01'),
  noInvalidDate: true,
});
const tricky = fc.constantFrom(
  '007',
  '12',
  'N/A',
  'true',
  '2024-03-09',
  '=1+1',
  "'=x",
  '-',
  '_x0041_',
  'a\tb',
  'a\nb',
  '"q"',
  '<&>',
  'Total',
);

/** Any cell that a column of each type can store. */
export const cellsOf = {
  text: fc.oneof(
    tricky,
    fc.string({ unit: 'grapheme', minLength: 1 }).map((text) => text.trim() || 'x'),
  ),
  number: fc.oneof(
    fc.integer(),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    fc.constant(1.234),
  ),
  boolean: fc.boolean(),
  date: moments.map((date) => date.toISOString().slice(0, 10)),
  datetime: fc.oneof(
    moments.map((date) => date.toISOString()),
    fc.constantFrom('2024-10-27T00:30:00.000Z', '2024-10-27T01:30:00.000Z'),
  ),
};

export const types = fc.constantFrom(...Object.keys(cellsOf));
export const zones = fc.constantFrom('UTC', 'Europe/Paris', 'America/Los_Angeles', 'Asia/Kolkata');
