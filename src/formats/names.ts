/** What two spellings of one column's name have in common. */
export function nameKey(name: string): string {
  return name.normalize('NFC').trim().replace(/\s+/g, ' ').toLowerCase();
}

/** A blank becomes `Column 3`, by position, and a repeat `Name (2)`. */
export function uniqueNames(written: string[]): string[] {
  const names = written.map((name) =>
    name
      .replace(/[\u200b\ufeff]/g, '')
      .replace(/ ?\n\s*/g, ' ')
      .trim(),
  );
  const reserved = new Set(names);
  const used = new Set<string>();
  return names.map((given, index) => {
    const base = given || `Column ${index + 1}`;
    let name = base;
    for (let copy = 2; used.has(name) || (name !== given && reserved.has(name)); copy++) {
      name = `${base} (${copy})`;
    }
    used.add(name);
    return name;
  });
}
