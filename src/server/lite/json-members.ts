/** The index just past the string that opens at `start`. */
function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end + 1;
  }
  throw new SyntaxError('Unterminated string');
}

/** The index of the comma or brace that ends the value which begins at `start`. */
function endOfValue(json: string, start: number): number {
  let depth = 0;
  for (let index = start; index < json.length; index++) {
    const character = json[index];
    if (character === '"') index = endOfString(json, index) - 1;
    else if (character === '[' || character === '{') depth++;
    else if (depth === 0 && (character === ',' || character === '}')) return index;
    else if (character === ']' || character === '}') depth--;
  }
  throw new SyntaxError('Unterminated object');
}

/**
 * Cuts a JSON object into its members' names and source text. The values are neither parsed nor
 * checked, so a large one is read once, by whoever needs it, and a number keeps all its digits.
 */
export function jsonMembers(source: string): Map<string, string> {
  const json = source.trim();
  const members = new Map<string, string>();
  if (/^\{\s*\}$/.test(json)) return members;
  if (!json.startsWith('{') || !json.endsWith('}')) throw new SyntaxError('Not an object');

  const name = /\s*("(?:[^"\\]|\\.)*")\s*:/y;
  let end = 0;
  do {
    name.lastIndex = end + 1;
    const quoted = name.exec(json)?.[1];
    if (quoted === undefined) throw new SyntaxError('Expected a name');
    end = endOfValue(json, name.lastIndex);
    const value = json.slice(name.lastIndex, end).trim();
    if (value === '') throw new SyntaxError('Expected a value');
    members.set(JSON.parse(quoted) as string, value);
  } while (json[end] === ',');
  if (end !== json.length - 1) throw new SyntaxError('Text after the object');
  return members;
}
