/** Gathers one string from its runs of rich text, leaving out the pronunciation guides. */
export class StringCollector {
  #text = '';
  #inText = false;
  #inGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.#inGuide = true;
    this.#inText = (name === 't' || name === 'v') && !this.#inGuide;
  }

  close(name: string): void {
    if (name === 'rPh') this.#inGuide = false;
    this.#inText = false;
  }

  add(text: string): void {
    if (this.#inText) this.#text += text;
  }

  take(): string {
    const text = this.#text.includes('\r') ? this.#text.replace(/\r\n?/g, '\n') : this.#text;
    this.#text = '';
    if (!text.includes('_x')) return text;
    // Excel spells characters that XML cannot hold as `_x000D_`.
    return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
  }
}

const ESCAPES: Partial<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
};
const UNSAFE = /[&<>"\ufffe\uffff\p{Cs}]|(?![\t\n])\p{Cc}|_(?=x[\dA-Fa-f]{4})/gu;

export function escapeText(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    return ESCAPES[character] ?? `_x${code}_`;
  });
}
