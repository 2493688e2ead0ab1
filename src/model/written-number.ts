/** The decimal mark: `point` is 1,234.5 and `comma` is 1.234,5. */
export const NUMBER_STYLES = ['point', 'comma'] as const;
export type NumberStyle = (typeof NUMBER_STYLES)[number];

export interface WrittenNumber {
  /** Its value under each decimal mark, where it has one. */
  point?: number;
  comma?: number;
  /** `%` or a currency. */
  unit?: string;
  /** The digits and marks alone. */
  digits: string;
  /** More likely a code than a quantity: `007`, `+4930123456`, `2E10`. */
  codeLike: boolean;
}

const CURRENCY_CODES =
  'USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|ZAR|SGD|HKD|KRW|TRY|AED|ILS';
const CURRENCY = String.raw`(?:US|CA|AU|NZ|HK|MX|CN|[RCAS])?\p{Sc}|${CURRENCY_CODES}|kr\.?|Fr\.|Rs\.?|zł|Kč|Ft|lei|円|元`;
const SIGN = '[-+−–]';
const DECORATED = new RegExp(
  String.raw`^(?<open>\()?(?<sign>${SIGN})?\s?(?:(?<before>${CURRENCY}|%)\s*)?(?<inner>${SIGN}|\()?\s?` +
    String.raw`(?<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)(?<exponent>[eE][-+]?\d{1,3})?` +
    String.raw`(?<early>[-)])?(?:\s?(?<after>${CURRENCY}|%))?(?<late>[-)])?$`,
  'u',
);

/** Groups of three, or India's groups of two before the last three. */
function grammar(group: string, decimal: string): RegExp {
  const threes = String.raw`[1-9]\d{0,2}(${group})\d{3}(?:\1\d{3})*`;
  const indian = String.raw`[1-9]\d?(?:,\d\d)+,\d{3}`;
  const whole = decimal === '.' ? `${threes}|${indian}` : threes;
  return new RegExp(String.raw`^(?:\d*|${whole})(?:[${decimal}]\d+)?$`);
}

const SPACES = String.raw` \u00a0\u2009\u202f`;
const STYLES = {
  point: { mark: '.', pattern: grammar(`[,'’${SPACES}]`, '.'), grouping: /[^\d.]/g },
  comma: { mark: ',', pattern: grammar(`[.'’${SPACES}]`, ','), grouping: /[^\d,]/g },
};

function valueOf(
  digits: string,
  style: NumberStyle,
  exponent: number,
  scientific: boolean,
): number | undefined {
  const { pattern, grouping } = STYLES[style];
  if (!pattern.test(digits)) return undefined;
  const plain = digits.replace(grouping, '').replace(',', '.');
  // Shifting the point in the text keeps 7% at exactly 0.07.
  const value = Number(exponent === 0 ? plain : `${plain}e${exponent}`);
  const losesDigits = !scientific && value > Number.MAX_SAFE_INTEGER && String(value) !== plain;
  return Number.isFinite(value) && !losesDigits ? value : undefined;
}

/** 1 or -1, or undefined for marks that make no sense together. */
function signOf(marks: string): number | undefined {
  if (marks === '' || marks === '+') return 1;
  return /^(?:[-−–]|\(\))$/.test(marks) ? -1 : undefined;
}

/** East Asian keyboards type full-width digits and signs. */
export function inAsciiDigits(text: string): string {
  return /[０-９￥％]/.test(text) ? text.normalize('NFKC') : text;
}

export function parseNumber(text: string): WrittenNumber | undefined {
  const parts = DECORATED.exec(inAsciiDigits(text))?.groups;
  if (!parts) return undefined;
  const { open = '', sign = '', inner = '', early = '', late = '' } = parts;
  const { digits = '', exponent = '', before, after } = parts;
  const direction = signOf(open + sign + inner + early + late);
  if (!direction || (before && after)) return undefined;

  const unit = before ?? after;
  const shift = Number(exponent.slice(1)) - (unit === '%' ? 2 : 0);
  const read = (style: NumberStyle): number | undefined => {
    // Nobody groups the digits before an exponent, and $1,200 is never a dollar twenty.
    if (exponent && digits.search(STYLES[style].grouping) >= 0) return undefined;
    if (style === 'comma' && /^(?:US)?[$£¥₹]$/.test(before ?? '') && /^\d+,\d{3}$/.test(digits))
      return undefined;
    const value = valueOf(digits, style, shift, exponent !== '');
    return value && value * direction;
  };
  const [point, comma] = [read('point'), read('comma')];
  if (point === undefined && comma === undefined) return undefined;

  const unsafe = !exponent && Math.abs(point ?? comma ?? 0) > Number.MAX_SAFE_INTEGER;
  const codeLike =
    unsafe || /^0\d/.test(digits) || /^(?:\+\d[\d ]{8,}|\d+E\d+|\d{2,}e\d+)$/.test(text);
  return { point, comma, unit, digits, codeLike };
}

export function decimalsOf(digits: string, style: NumberStyle): number {
  const mark = digits.lastIndexOf(STYLES[style].mark);
  return mark < 0 ? 0 : digits.length - mark - 1;
}
