/** Offsets by abbreviation. `CST` and `IST` are missing, as each names several zones. */
const ZONES = new Map(
  Object.entries({
    '-10': 'HST',
    '-09': 'AKST',
    '-08': 'PST AKDT',
    '-07': 'MST PDT',
    '-06': 'MDT',
    '-05': 'EST CDT',
    '-04': 'EDT',
    '-03': 'ADT BRT',
    '+00': 'WET',
    '+01': 'CET MEZ BST WEST WAT',
    '+02': 'CEST MESZ EET SAST',
    '+03': 'EEST MSK EAT',
    '+08': 'HKT SGT AWST',
    '+09': 'JST KST',
    '+09:30': 'ACST',
    '+10': 'AEST',
    '+10:30': 'ACDT',
    '+11': 'AEDT',
    '+12': 'NZST',
    '+13': 'NZDT',
  }).flatMap(([offset, names]) => names.split(' ').map((name) => [name, offset])),
);

const ZONES_IN_FULL: Record<string, string> = {
  'Coordinated Universal': 'UTC',
  'Greenwich Mean': 'UTC',
  'British Summer': 'BST',
  'Central European': 'CET',
  'Central European Standard': 'CET',
  'Central European Summer': 'CEST',
  'Eastern Standard': 'EST',
  'Eastern Daylight': 'EDT',
  'Central Standard': '-06',
  'Central Daylight': 'CDT',
  'Mountain Standard': 'MST',
  'Mountain Daylight': 'MDT',
  'Pacific Standard': 'PST',
  'Pacific Daylight': 'PDT',
  'India Standard': '+05:30',
  'China Standard': '+08',
  'Japan Standard': 'JST',
};
const IN_FULL = /(?<=\d|[AP]M) ((?:[A-Z][a-z]+ )+)Time$/;

const MORNING = String.raw`오전|午前|上午|凌晨|早上|ÖÖ|a\. m\.|vorm\.|π\.?μ\.?|dop\.|de\.|fm|SA|ص`;
const AFTERNOON = String.raw`오후|午後|下午|中午|晚上|ÖS|p\. m\.|nachm\.|μ\.?μ\.?|odp\.|du\.|em|CH|م`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?`;

const HALF_BEFORE = new RegExp(` ?(?:(${MORNING})|${AFTERNOON}) ?(${CLOCK})`);
const HALF_AFTER = new RegExp(` (${CLOCK}) ?(?:(${MORNING})|${AFTERNOON})(?= |$)`);
const YEAR_AFTER = new RegExp(String.raw` (${CLOCK}(?: [AP]M)?(?: \S+)?) (\d{4})$`);
/** After an offset, a name in brackets only repeats it. */
const BRACKETED =
  /(?<!Z|:\d\d(?:\.\d+)? ?(?:GMT|UTC)?[-+][\d:]+) \(((?:GMT|UTC)(?: ?[-+][\d:]+)?|[A-Z]{3,4})\)$/;
const ABBREVIATION = /(?:([-+]\d\d:?\d\d) | )([A-Z]{3,4})$/;

/** Rewrites a date and time to end as English does, with `AM` or `PM` and then an offset. */
export function withPlainClock(text: string): string {
  return text
    .replace(HALF_BEFORE, (_, am?: string, clock?: string) => ` ${clock} ${am ? 'AM' : 'PM'}`)
    .replace(HALF_AFTER, (_, clock: string, am?: string) => ` ${clock} ${am ? 'AM' : 'PM'}`)
    .replace(' Uhr', '')
    .replace(IN_FULL, (whole, name: string) => ` ${ZONES_IN_FULL[name.trim()] ?? whole}`)
    .replace(YEAR_AFTER, ' $2 $1')
    .replace(BRACKETED, ' $1')
    .replace(
      ABBREVIATION,
      (whole, offset: string | undefined, name: string) => offset ?? ZONES.get(name) ?? whole,
    );
}
