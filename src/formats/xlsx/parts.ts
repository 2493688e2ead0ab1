import type { ColumnDraft } from '../../model/column.ts';
import { declarationOf } from '../declaration.ts';
import type { ExportContent } from '../types.ts';
import { codeOf } from './number-format.ts';
import { escapeText } from './strings.ts';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const OFFICE = `${SCHEMAS}/officeDocument/2006`;
const MEDIA = 'application/vnd.openxmlformats-';
export const XML_START = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const MAIN_NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
export const SHEET_PATH = 'xl/worksheets/sheet1.xml';

/** Cell styles: the default, the header's, then one for each column. */
export const HEADER_STYLE = 1;
export const FIRST_COLUMN_STYLE = 2;
const FIRST_CUSTOM_FORMAT = 164;

function formatCode({ type, format }: ColumnDraft): string {
  const codes = {
    text: '@',
    boolean: 'General',
    date: 'yyyy-mm-dd',
    datetime: 'yyyy-mm-dd hh:mm:ss',
  };
  return type === 'number' ? codeOf(format) : codes[type];
}

function styles(columns: ColumnDraft[]): string {
  const codes = [...new Set(['@', ...columns.map(formatCode)])];
  const style = (code: string, font = 0): string =>
    `<xf numFmtId="${FIRST_CUSTOM_FORMAT + codes.indexOf(code)}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  const formats = codes.map(
    (code, index) =>
      `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + index}" formatCode="${escapeText(code)}"/>`,
  );
  const face = '<sz val="11"/><name val="Calibri"/>';
  const plain = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>';
  return `<styleSheet ${MAIN_NAMESPACE}>
<numFmts count="${codes.length}">${formats.join('')}</numFmts>
<fonts count="2"><font>${face}</font><font><b/>${face}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1">${plain}</cellStyleXfs>
<cellXfs count="${FIRST_COLUMN_STYLE + columns.length}">${plain}${style('@', 1)}${columns.map((column) => style(formatCode(column))).join('')}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;
}

function properties({ columns, timeZone }: ExportContent): string {
  const values = [JSON.stringify({ timeZone }), ...columns.map(declarationOf)].map(
    (value, index) =>
      `<property fmtid="{D5CDD505-2E9C-101B-9397-08002B2CF9AE}" pid="${index + 2}" name="Tallywall ${index}"><vt:lpwstr>${escapeText(value)}</vt:lpwstr></property>`,
  );
  return `<Properties xmlns="${OFFICE}/custom-properties" xmlns:vt="${OFFICE}/docPropsVTypes">${values.join('')}</Properties>`;
}

function relationships(targets: Record<string, string>): string {
  const items = Object.entries(targets).map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${OFFICE}/relationships/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join('')}</Relationships>`;
}

const CONTENT_TYPES = `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="${MEDIA}package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${MEDIA}officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/${SHEET_PATH}" ContentType="${MEDIA}officedocument.spreadsheetml.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${MEDIA}officedocument.spreadsheetml.styles+xml"/>
<Override PartName="/docProps/custom.xml" ContentType="${MEDIA}officedocument.custom-properties+xml"/>
</Types>`;

/** Excel refuses a workbook whose sheet has a long name, or one of these characters in it. */
function sheetName(name: string): string {
  return (
    name
      .slice(0, 31)
      .replace(/[\\/?*[\]:'\p{Cc}\p{Cs}]/gu, ' ')
      .trim() || 'Data'
  );
}

/** Every part but the sheet, by path. */
export function fixedParts(content: ExportContent): Record<string, string> {
  return {
    '[Content_Types].xml': CONTENT_TYPES,
    '_rels/.rels': relationships({
      officeDocument: 'xl/workbook.xml',
      'custom-properties': 'docProps/custom.xml',
    }),
    'docProps/custom.xml': properties(content),
    'xl/workbook.xml': `<workbook ${MAIN_NAMESPACE} xmlns:r="${OFFICE}/relationships"><sheets><sheet name="${escapeText(sheetName(content.name))}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships({
      worksheet: 'worksheets/sheet1.xml',
      styles: 'styles.xml',
    }),
    'xl/styles.xml': styles(content.columns),
  };
}
