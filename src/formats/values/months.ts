const LANGUAGES = 'en en-GB de de-AT fr es it nl pt sv da nb fi pl cs tr ru'.split(' ');

/** Spellings that spreadsheets use and Intl does not. */
const OTHER_SPELLINGS = { mrz: 3, fév: 2, aoû: 8 };

let months: Map<string, number> | undefined;

function normalise(name: string): string {
  return name.toLowerCase().replace('.', '');
}

function listMonths(): Map<string, number> {
  const names = new Map(Object.entries(OTHER_SPELLINGS));
  // A month is spelt differently in a date and alone: März and Mär, stycznia and styczeń.
  const formats = (['numeric', undefined] as const).flatMap((day) =>
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).map(
        (month) => new Intl.DateTimeFormat(language, { day, month, timeZone: 'UTC' }),
      ),
    ),
  );
  for (const format of formats) {
    for (let index = 0; index < 12; index++) {
      const parts = format.formatToParts(Date.UTC(2001, index, 15));
      const name = normalise(parts.find(({ type }) => type === 'month')?.value ?? '');
      if (!names.has(name)) names.set(name, index + 1);
    }
  }
  return names;
}

/** From 1 to 12, for a month's name or abbreviation in a European language. */
export function monthNamed(name: string): number | undefined {
  months ??= listMonths();
  return months.get(normalise(name));
}
