import { Marked, type MarkedToken, type Token, type TokenizerExtension } from 'marked';

/** What notes may hold besides GitHub's flavour of Markdown. */
interface ExtraToken {
  type: 'highlight' | 'footnote' | 'footnote-mark' | 'alert-title';
  raw: string;
  label: string;
  tokens: Token[];
}

export type NoteToken = MarkedToken | ExtraToken;

/** `pattern` may capture a `label`, and `text` that is Markdown itself. */
function extension(
  type: ExtraToken['type'],
  level: TokenizerExtension['level'],
  pattern: RegExp,
): TokenizerExtension {
  const atStart = new RegExp(`^${pattern.source}`);
  return {
    name: type,
    level,
    start: level === 'inline' ? (source) => pattern.exec(source)?.index : undefined,
    tokenizer(source): ExtraToken | undefined {
      const match = atStart.exec(source);
      if (!match) return undefined;
      const { label = '', text = '' } = match.groups ?? {};
      const tokens =
        level === 'inline' ? this.lexer.inlineTokens(text) : this.lexer.inline(text, []);
      return { type, raw: match[0], label, tokens };
    },
  };
}

const marked = new Marked({
  extensions: [
    extension('highlight', 'inline', /==(?<text>[^\s=](?:[^=]*[^\s=])?)==/),
    extension('footnote-mark', 'inline', /\[\^(?<label>[^\s[\]]+)\]/),
    extension('footnote', 'block', /\[\^(?<label>[^\s[\]]+)\]:(?<text>.*(?:\n +\S.*)*)\n*/),
    extension('alert-title', 'block', /\[!(?<label>[A-Za-z]+)\] *(?:\n|$)/),
  ],
  // Undefined leaves the characters as text; false reads them as usual.
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
    // One tilde means "about".
    del: (source) => (source.startsWith('~~') ? false : undefined),
  },
});

export function readMarkdown(markdown: string): Token[] {
  return marked.lexer(markdown);
}
