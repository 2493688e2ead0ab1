import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';

export async function zipOf(parts) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, text] of Object.entries(parts)) await zip.add(path, new TextReader(text));
  return zip.close();
}

/** A workbook from each sheet's rows as XML. Style `n` has `formats[n - 1]`, a code or an id. */
export function workbookOf(sheets, { strings = '', formats = [] } = {}) {
  const names = Object.keys(sheets);
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
  const idOf = (format, index) => (typeof format === 'number' ? format : 200 + index);
  const codes = formats.map(
    (code, index) => `<numFmt numFmtId="${200 + index}" formatCode='${String(code)}'/>`,
  );
  const styles = formats.map((format, index) => `<xf numFmtId="${idOf(format, index)}"/>`);
  const list = names.map((name, index) => `<sheet name="${name}" r:id="s${index}"/>`);
  const links = [
    ...names.map((_, index) => link(`s${index}`, 'worksheet', `/xl/s${index}.xml`)),
    link('t', 'sharedStrings', 'strings.xml'),
    link('u', 'styles', 'styles.xml'),
  ];
  return zipOf({
    'xl/workbook.xml': `<workbook><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'xl/strings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<s><numFmts>${codes.join('')}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></s>`,
    ...Object.fromEntries(
      names.map((name, index) => [
        `xl/s${index}.xml`,
        `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`,
      ]),
    ),
  });
}

/** A sheet's XML from rows of text and numbers. */
export function sheetOf(rows) {
  const cell = (value) =>
    typeof value === 'number'
      ? `<c><v>${value}</v></c>`
      : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  return rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('');
}
