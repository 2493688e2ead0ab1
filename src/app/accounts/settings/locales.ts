import type { Option } from '../../../ui/Select.tsx';

/** Between them, the usual ways of writing numbers and dates in Latin digits. */
const LOCALES =
  `en-US en-GB en-AU en-CA en-IN en-ZA da-DK de-AT de-CH de-DE es-ES es-MX fi-FI fr-CA fr-FR
  it-IT ja-JP ko-KR nb-NO nl-NL pl-PL pt-BR pt-PT sv-SE tr-TR zh-CN`.split(/\s+/);

const names = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

/** Each with an example. `chosen` is among them even if a script has set another. */
export function localeOptions(chosen: string | null): Option[] {
  return [...new Set([...LOCALES, ...(chosen ? [chosen] : [])])].map((value) => {
    const day = new Date(2026, 11, 31).toLocaleDateString(value, { dateStyle: 'medium' });
    return { value, label: `${(1234.56).toLocaleString(value)} · ${day} · ${names.of(value)}` };
  });
}
