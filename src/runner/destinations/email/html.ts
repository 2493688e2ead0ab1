// Mail programs drop style sheets and know little of layout, so this is tables with inline styles.
import type { Section } from '../../../model/message.ts';
import type { Status } from '../../../model/standing.ts';
import type { Delivery } from '../contract.ts';
import { LINK_LABEL, oneLine } from '../text.ts';

export const STOP_LABEL = 'Stop getting this digest';

const ACCENT = '#3f5bd9';
const MUTED = 'color:#505868';
const RULE = '1px solid #e4e6eb';
const WRAPS = 'overflow-wrap:anywhere;word-break:break-word';
const TONES: Record<Status, string> = {
  good: 'color:#0c7044;background:#e4f6ec',
  warning: 'color:#855100;background:#fdf2d9',
  bad: 'color:#b7232c;background:#fdecec',
  neutral: `${MUTED};background:#f1f2f5`,
};

function escaped(text: string): string {
  return oneLine(text).replaceAll(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** `content` is HTML already. */
function tag(name: string, style: string, ...content: (string | false | undefined)[]): string {
  return `<${name} style="${style}">${content.filter(Boolean).join('')}</${name}>`;
}

function table(style: string, rows: string[]): string {
  return tag('table', `width:100%;border-collapse:collapse;font-size:14px;${style}`, ...rows);
}

function barsOf(bars: NonNullable<Section['bars']>): string {
  const cell = 'padding:3px 0;vertical-align:middle';
  const rows = bars.map(({ label, value, share }) => {
    const bar = tag(
      'div',
      `width:${Math.round(share * 100)}%;height:10px;border-radius:3px;background:${ACCENT}`,
    );
    return tag(
      'tr',
      '',
      label && tag('td', `${cell};width:34%;padding-right:10px;${WRAPS}`, escaped(label)),
      tag('td', cell, tag('div', 'border-radius:3px;background:#f1f2f5', bar)),
      tag(
        'td',
        `${cell};width:1%;padding-left:10px;text-align:right;white-space:nowrap`,
        escaped(value),
      ),
    );
  });
  return table('margin-top:6px', rows);
}

function tableOf({ head, rows, isNumeric }: NonNullable<Section['table']>): string {
  const row = (name: string, cells: string[], style: string): string =>
    tag(
      'tr',
      '',
      ...cells.map((cell, index) => {
        const align = isNumeric[index] ? 'text-align:right' : 'text-align:left';
        const fit =
          isNumeric[index] && name === 'td' ? 'white-space:nowrap' : 'overflow-wrap:break-word';
        const padding = `padding:5px 0 5px ${index === 0 ? 0 : 10}px`;
        return tag(
          name,
          `${padding};border-bottom:${RULE};${align};${fit};${style}`,
          escaped(cell),
        );
      }),
    );
  const header = row('th', head, `${MUTED};font-size:12px;font-weight:500`);
  const whole = table('font-size:13px', [header, ...rows.map((cells) => row('td', cells, ''))]);
  return tag('div', 'margin-top:4px;overflow-x:auto', whole);
}

function sectionOf({ title, figure, verdict, notes, bars, table: rows }: Section): string {
  const badge =
    verdict &&
    tag(
      'span',
      `${TONES[verdict.status]};padding:3px 9px;border-radius:12px;font-size:13px;font-weight:600;vertical-align:middle;white-space:nowrap`,
      escaped(verdict.label),
    );
  return tag(
    'div',
    `margin-top:16px;padding-top:14px;border-top:${RULE}`,
    tag('h2', `margin:0;font-size:14px;font-weight:600;${MUTED};${WRAPS}`, escaped(title)),
    (figure ?? badge) &&
      tag(
        'p',
        `margin:2px 0 0;font-size:28px;font-weight:700;${WRAPS}`,
        figure && `${escaped(figure)} `,
        badge,
      ),
    bars && barsOf(bars),
    rows && tableOf(rows),
    ...notes.map((note) =>
      tag('p', `margin:4px 0 0;font-size:13px;${MUTED};${WRAPS}`, escaped(note)),
    ),
  );
}

export function htmlOf({ content, link, stopLink }: Delivery): string {
  const { title, lines, sections = [], age } = content;
  const anchor = (href: string, style: string, label: string): string =>
    `<a href="${escaped(href)}" style="${style}">${label}</a>`;
  const button = `display:inline-block;padding:9px 16px;border-radius:6px;background:${ACCENT};color:#ffffff;font-weight:600;text-decoration:none`;
  const small = `margin:14px 0 0;font-size:12px;${MUTED};${WRAPS}`;
  const card = tag(
    'div',
    `max-width:560px;margin:0 auto;padding:20px;border:${RULE};border-radius:10px;background:#ffffff`,
    tag('h1', `margin:0;font-size:20px;line-height:1.25;${WRAPS}`, escaped(title)),
    ...lines.map((line) => tag('p', `margin:8px 0 0;${WRAPS}`, escaped(line))),
    ...sections.map(sectionOf),
    tag('p', 'margin:20px 0 0', anchor(link, button, LINK_LABEL)),
    age && tag('p', small, escaped(age)),
    stopLink && tag('p', small, anchor(stopLink, MUTED, STOP_LABEL)),
  );
  const body = tag(
    'body',
    'margin:0;padding:12px;background:#f6f7f9;color:#161a23;font:15px/1.45 system-ui,Segoe UI,Helvetica,Arial,sans-serif',
    card,
  );
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>${escaped(title)}</title></head>${body}</html>`;
}
