/** Offsets into a formula's text; `end` is excluded. */
export interface TextSpan {
  start: number;
  end: number;
}

/** With their precedence: the greater binds tighter. */
export const OPERATORS = {
  '=': 1,
  '<>': 1,
  '<': 1,
  '<=': 1,
  '>': 1,
  '>=': 1,
  '&': 2,
  '+': 3,
  '-': 3,
  '*': 4,
  '/': 4,
  '^': 5,
} as const;
export type Operator = keyof typeof OPERATORS;

export type Syntax = TextSpan &
  (
    | { kind: 'literal'; value: string | number | boolean }
    | { kind: 'reference'; name: string }
    | { kind: 'call'; name: string; args: Syntax[] }
    | { kind: 'operation'; operator: Operator; args: [Syntax, Syntax] }
  );

export interface FormulaProblem extends TextSpan {
  message: string;
}

export class FormulaError extends Error {
  readonly problem: FormulaProblem;

  constructor(message: string, { start, end }: TextSpan) {
    super(message);
    this.problem = { message, start, end };
  }
}

/** Quoted text or a `[column]`, closed or not. Inside either, the closing mark is doubled. */
const QUOTED = /"((?:[^"]|"")*)("?)|'((?:[^']|'')*)('?)|\[((?:[^\]]|\]\])*)(\]?)/g;

export interface Quoted extends TextSpan {
  kind: 'text' | 'reference';
  content: string;
  closed: boolean;
}

/** The texts and column references of a formula, which need not be valid. */
export function quotedParts(source: string): Quoted[] {
  return [...source.matchAll(QUOTED)].map((match) => {
    const isReference = match[0].startsWith('[');
    const mark = isReference ? ']' : match[0].charAt(0);
    return {
      kind: isReference ? 'reference' : 'text',
      content: (match[1] ?? match[3] ?? match[5] ?? '').replaceAll(mark + mark, mark),
      closed: Boolean(match[2] ?? match[4] ?? match[6]),
      start: match.index,
      end: match.index + match[0].length,
    };
  });
}

export function writeReference(name: string): string {
  return `[${name.replaceAll(']', ']]')}]`;
}
