import jsep from 'jsep';
import { divide } from '../decimal.ts';
import {
  FormulaError,
  OPERATORS,
  quotedParts,
  type Operator,
  type Syntax,
  type TextSpan,
} from './syntax.ts';

export const MAX_FORMULA_LENGTH = 2000;
export const TOO_LONG = `A formula can have ${MAX_FORMULA_LENGTH} characters at most.`;
const MAX_DEPTH = 64;
const NAME = /^[\p{L}_][\p{L}\d_]*/u;

type Scanner = jsep.HookScope;
/** jsep exports its parser's class but does not declare it. */
const { Jsep } = jsep as unknown as { Jsep: new (text: string) => Scanner };

// jsep orders the operators. The operands are read here, because a spreadsheet's differ from
// JavaScript's and jsep keeps no offsets.
jsep.removeAllUnaryOps();
jsep.removeAllBinaryOps();
for (const [operator, precedence] of Object.entries(OPERATORS)) {
  jsep.addBinaryOp(operator, precedence);
}
jsep.hooks.add('gobble-token', function (env) {
  env.node = { type: 'Operand', syntax: readOperand(this) };
});
jsep.hooks.add(
  'after-expression',
  function () {
    const atBoundary = this.index >= this.expr.length || this.char === ',' || this.char === ')';
    if (!atBoundary) throw unexpected(this, 'an operator such as + or &');
  },
  true,
);

let depth = 0;

/** Throws a `FormulaError`. */
export function parseFormula(source: string): Syntax {
  const whole = { start: 0, end: source.length };
  if (source.length > MAX_FORMULA_LENGTH) throw new FormulaError(TOO_LONG, whole);
  // People who know spreadsheets begin with "=". A space in its place keeps the offsets.
  const text = source.replace(/^(\s*)=/, '$1 ');
  if (text.trim() === '') throw new FormulaError('Write a formula.', whole);

  const scanner = new Jsep(text);
  const syntax = readExpression(scanner);
  if (scanner.index < text.length) throw unexpected(scanner, 'the end of the formula');
  return syntax;
}

function readExpression(scanner: Scanner): Syntax {
  return toSyntax(scanner.gobbleExpression());
}

function toSyntax(node: jsep.Expression): Syntax {
  if (node.type === 'Operand') return node.syntax as Syntax;
  const { operator, left, right } = node as jsep.BinaryExpression;
  const args: [Syntax, Syntax] = [toSyntax(left), toSyntax(right)];
  const span = { start: args[0].start, end: args[1].end };
  return { kind: 'operation', operator: operator as Operator, args, ...span };
}

function unexpected({ expr, index, char }: Scanner, wanted: string): FormulaError {
  if (index < expr.length) {
    return new FormulaError(`Expected ${wanted}, not “${char}”.`, { start: index, end: index + 1 });
  }
  const end = expr.trimEnd().length;
  return new FormulaError(`Expected ${wanted} after this.`, { start: end - 1, end });
}

function readOperand(scanner: Scanner): Syntax {
  const { index: start, char } = scanner;
  if (++depth > MAX_DEPTH) {
    throw new FormulaError('This is nested too deeply.', { start, end: start + 1 });
  }
  try {
    if (/["'[]/.test(char)) return readQuoted(scanner);
    if (/[+-]/.test(char)) return readSigned(scanner);
    if (char === '(') return readGroup(scanner);
    return readNumber(scanner) ?? readNamed(scanner);
  } finally {
    depth--;
  }
}

function advance(scanner: Scanner, length: number): TextSpan {
  const start = scanner.index;
  return { start, end: (scanner.index += length) };
}

function readQuoted(scanner: Scanner): Syntax {
  const { kind, content, closed, end } = quotedParts(scanner.expr.slice(scanner.index))[0]!;
  const span = advance(scanner, end);
  if (!closed) {
    const message =
      kind === 'text' ? 'This text needs a closing quote.' : 'This needs a closing ].';
    throw new FormulaError(message, span);
  }
  if (kind === 'text') return { kind: 'literal', value: content, ...span };
  return { kind: 'reference', name: content, ...span };
}

function readSigned(scanner: Scanner): Syntax {
  const operator = scanner.char as Operator;
  const sign = advance(scanner, 1);
  const operand = toSyntax(scanner.gobbleToken()!);
  const zero: Syntax = { kind: 'literal', value: 0, ...sign };
  return { kind: 'operation', operator, args: [zero, operand], ...sign, end: operand.end };
}

function readGroup(scanner: Scanner): Syntax {
  const open = advance(scanner, 1);
  const inner = readExpression(scanner);
  return { ...inner, start: open.start, end: readClose(scanner, open) };
}

function readClose(scanner: Scanner, open: TextSpan): number {
  if (scanner.char === ')') return advance(scanner, 1).end;
  if (scanner.char === '') throw new FormulaError('This needs a closing ).', open);
  throw unexpected(scanner, 'a closing )');
}

function readNumber(scanner: Scanner): Syntax | undefined {
  const match = /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)/i.exec(scanner.expr.slice(scanner.index));
  if (!match) return undefined;
  const span = advance(scanner, match[0].length);
  const value = divide(Number(match[1]), match[2] ? 100 : 1);
  if (!Number.isFinite(value)) throw new FormulaError('This number is too large.', span);
  return { kind: 'literal', value, ...span };
}

function readNamed(scanner: Scanner): Syntax {
  const word = NAME.exec(scanner.expr.slice(scanner.index))?.[0];
  if (!word) throw unexpected(scanner, 'a value');
  const span = advance(scanner, word.length);
  const name = word.toUpperCase();
  scanner.gobbleSpaces();
  if (scanner.char === '(') {
    const open = advance(scanner, 1);
    const args = readArguments(scanner);
    return { kind: 'call', name, args, start: span.start, end: readClose(scanner, open) };
  }
  if (name === 'TRUE' || name === 'FALSE') {
    return { kind: 'literal', value: name === 'TRUE', ...span };
  }
  throw new FormulaError(`Write a column as [${word}] and text as "${word}".`, span);
}

function readArguments(scanner: Scanner): Syntax[] {
  scanner.gobbleSpaces();
  if (scanner.char === ')' || scanner.char === '') return [];
  const args = [readExpression(scanner)];
  while (scanner.char === ',') {
    advance(scanner, 1);
    args.push(readExpression(scanner));
  }
  return args;
}
