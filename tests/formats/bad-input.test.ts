import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FormatError, readTable } from '../../src/formats/index.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { faultOf, workbookOf, zipOf } from './support.ts';

const compoundFile = (stream) =>
  Buffer.concat([
    Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    Buffer.alloc(504),
    Buffer.from(stream, 'utf16le'),
  ]);
const workbook = await workbookOf({ A: '<row><c><v>1</v></c></row>'.repeat(500) });

/** The workbook, with its directory stating another size for the sheet. */
function claiming(size) {
  const bytes = Buffer.from(workbook);
  bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

test.each([
  ['nothing', ' \n,,\n', 'empty', /empty/],
  ['a truncated workbook', workbook.subarray(0, -200), 'damaged', /truncated/],
  ['a protected workbook', compoundFile('EncryptedPackage'), 'encrypted', /password/],
  ['an old workbook', compoundFile('Workbook'), 'old-xls', /\.xls.*save it as XLSX/],
  ['a workbook that unpacks too far', claiming(2 ** 31), 'too-large', /unpacks.*1 GB/],
  ['a workbook that understates its size', claiming(100), 'damaged', /damaged/],
  ['another zip', await zipOf({ 'a.csv': 'a' }), 'unsupported', /zip archive/],
  ['a PDF', '%PDF-1.7\n', 'unsupported', /PDF/],
  ['a sign-in page', '<!DOCTYPE html><html>', 'unsupported', /HTML/],
  ['a file past the limit', new Uint8Array(LIMITS.fileBytes + 1), 'too-large', /250 MB/],
  ['an endless line', 'x,'.repeat(5_000_000), 'too-large', /line longer/],
  ['too many rows', `a\n${'x\n'.repeat(LIMITS.rows + 1)}`, 'too-large', /2,000,000 rows/],
])('refuses %s', async (_, file, code, message) => {
  expect(await faultOf(file)).toMatchObject({ code, message: expect.stringMatching(message) });
});

test.each([
  ['a quote that a later cell seems to close', 'a,b\n1,"x\n2,"y"\n', 'unclosed-quote', 2],
  [
    'a quote far into the file',
    `a,b\n${'1,2\n'.repeat(30_000)}3,"x\n4,y`,
    'unclosed-quote',
    30_002,
  ],
  ['a null byte', 'name,place\n1,x\0y and more text\n', 'unsupported', 2],
  ['an escaped null', '[\n{"a":"\\u0000"}]', 'unsupported', 2],
  ['broken JSON', '[\n{"a":1},\n{"a" 2}\n]', 'bad-json', 3],
  ['truncated JSON', '{"a":1}\n{"a":', 'bad-json', 2],
  ['rows of mixed kinds', '[{"a":1},\n{"a":2},\n3]', 'bad-json', 3],
  ['deep JSON', `[\n${'['.repeat(100_000)}`, 'too-deep', 2],
  ['too many columns', `a,b\n1,2\n${'1,'.repeat(501)}`, 'too-large', 3],
  ['a long cell', `a,b\n1,"${'x'.repeat(100_001)}"`, 'too-large', 2],
])('refuses %s with its line', async (_, file, code, line) => {
  const fault = await faultOf(file);
  expect(fault).toMatchObject({ code, line });
  expect(fault.message).toContain(`ine ${line}`);
});

test.each([{ timeZone: 'Mars/Base' }, { sheet: 'B' }, { headerRow: 900 }])(
  'refuses the option %j',
  async (options) => {
    expect(await faultOf(workbook, options)).toMatchObject({
      code: 'bad-option',
      option: Object.keys(options)[0],
    });
  },
);

test('reads or refuses any input, and never crashes', async () => {
  const pieces = fc.constantFrom(
    ...'",;\t\n\r{}[]:\\ a1-./'.split(''),
    '"a":',
    'Total',
    '2024-01-01',
  );
  const scrambled = fc
    .tuple(fc.nat(workbook.length - 1), fc.nat(255))
    .map(([at, byte]) => workbook.with(at, byte));
  const files = fc.oneof(
    fc.string({ unit: pieces, maxLength: 40, size: 'max' }),
    fc.uint8Array(),
    scrambled,
  );
  const property = fc.asyncProperty(files, async (file) => {
    const outcome = await readTable(file).then(
      (table) => table.rows().length === table.rowCount,
      (error) => error,
    );
    if (outcome !== true) expect(outcome).toBeInstanceOf(FormatError);
  });
  await fc.assert(property, { seed: 3, numRuns: 400 });
});
