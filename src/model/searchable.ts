/** Unicode has no way to take these apart, so each has the spelling that a plain keyboard gives. */
const PLAIN_SPELLINGS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const UNUSUAL = new RegExp(`[${Object.keys(PLAIN_SPELLINGS).join('')}]`, 'g');

/** Text as a search compares it: without case and accents, and with one kind of space. */
export function searchable(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replace(UNUSUAL, (letter) => PLAIN_SPELLINGS[letter] ?? letter);
}
