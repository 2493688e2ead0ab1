import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkColumns, checkFormula, withInferredTypes } from '../../src/model/formula/check.ts';
import { callAtCaret, completeFormula } from '../../src/model/formula/complete.ts';
import {
  columnsOfFormula,
  toDisplayFormula,
  withInputs,
} from '../../src/model/formula/references.ts';

const COLUMNS = [
  { id: 'c1', name: 'Price', type: 'number' },
  { id: 'c2', name: 'Size [cm]', type: 'number' },
  { id: 'c3', name: 'Name', type: 'text' },
  { id: 'c4', name: 'Due', type: 'date' },
  { id: 'c5', name: 'Opened', type: 'datetime' },
  { id: 'c6', name: 'Gross price', type: 'number', formula: '[c1] * 1.2' },
  { id: 'c7', name: 'Dear', type: 'boolean', formula: '[c6] > 100' },
];

describe('checking', () => {
  test.each([
    ['= [price] * -2', 'number'],
    ['[Name] & [Price]', 'text'],
    ['if([Dear], [Due], "2026-01-01")', 'date'],
    ['IF([Dear], [Due], [Opened])', 'datetime'],
    ['IF([Dear], BLANK(), 1)', 'number'],
    ['[Opened] - [Due]', 'number'],
    ['7 + [Due]', 'date'],
    ['AND([Due] < TODAY(), NOT([Dear]))', 'boolean'],
  ])('%s is a %s', (formula, type) => {
    expect(checkFormula(formula, COLUMNS)).toMatchObject({ ok: true, type });
  });

  test.each([
    ['[Price] * [Cost]', '[Cost]', 'no column “Cost”'],
    ['1 + [Name]', '[Name]', 'This is text, but a number is needed'],
    ['2 * ([Name] & 1)', '([Name] & 1)', 'This is text'],
    ['IF([Dear], 1, "no")', '"no"', 'a number is needed'],
    ['1 + SUMM(1)', 'SUMM', 'no function SUMM'],
    ['ROUND()', 'ROUND()', 'ROUND(number, decimals?)'],
    ['IFS(TRUE, 1, FALSE)', 'IFS(TRUE, 1, FALSE)', 'IFS(condition, value, …)'],
    ['AGE([Due], "fortnights")', '"fortnights"', '"weeks"'],
    ['YEAR([Price])', '[Price]', 'a date or a time'],
    ['[Due] > "2026-02-30"', '"2026-02-30"', 'No such date'],
    ['Price * 2', 'Price', '[Price]'],
    ['1 + [Pri', '[Pri', 'closing ]'],
    ['"open', '"open', 'closing quote'],
    ['ABS(1 + 2', '(', 'closing )'],
    ['1 + 2)', ')', 'the end of the formula'],
    ['1 * ', '*', 'Expected a value'],
    ['MAX(1 2)', '2', 'an operator'],
    ['[Dear] ? 1 : 2', '?', 'an operator'],
    ['[Name].constructor', '.', 'an operator'],
    ['constructor("x")', 'constructor', 'no function'],
    ['', '', 'Write a formula'],
  ])('%s is wrong at %s', (formula, spot, message) => {
    const { problem } = checkFormula(formula, COLUMNS);
    expect(problem.message).toContain(message);
    expect(formula.slice(problem.start, problem.end)).toBe(spot);
  });

  test('refuses what would overflow the stack', () => {
    expect(checkFormula('('.repeat(1500), COLUMNS).problem.message).toContain('too deeply');
    expect(checkFormula('1+'.repeat(5000), COLUMNS).problem.message).toContain('2000 characters');
  });

  test('refuses a cycle before it is stored, and reports one that was', () => {
    expect(checkFormula('[Gross price]', COLUMNS, 'c6').problem.message).toContain(
      'its own column',
    );
    expect(checkFormula('IF([Dear], 1)', COLUMNS, 'c6').problem).toEqual({
      message: '“Dear” is itself computed from this column.',
      start: 3,
      end: 9,
    });
    const cyclic = COLUMNS.with(5, { ...COLUMNS[5], formula: 'IF([c7], 1)' });
    for (const { problem } of checkColumns(cyclic).values()) {
      expect(problem.message).toContain('is itself computed from');
    }
  });

  test('a computed column follows the type of the one that it reads', () => {
    const columns = [
      { id: 'c1', name: 'Copy', type: 'number', formula: '[c2]' },
      { id: 'c2', name: 'Source', type: 'date', formula: 'TODAY()' },
    ];
    expect(withInferredTypes(columns).map(({ type }) => type)).toEqual(['date', 'date']);
  });

  test('any text gives a type or a problem within the text', () => {
    const piece = fc.constantFrom(
      ...'()[]"\',+-*&=<>?. 1é'.split(''),
      '[Due]',
      'IF(',
      'AGE(',
      '[Price]',
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const formula = pieces.join('');
      const { problem = { start: 0, end: 0 } } = checkFormula(formula, COLUMNS);
      return problem.start >= 0 && problem.start <= problem.end && problem.end <= formula.length;
    });
    expect(fc.check(property, { seed: 1, numRuns: 2000 }).counterexample).toBeNull();
  });
});

describe('references', () => {
  test('are stored by id, so a rename shows through and quoted text is left alone', () => {
    const { stored } = checkFormula('[size [cm]]] & " ""[Price]"" " & [Price]', COLUMNS);
    expect(stored).toBe('[c2] & " ""[Price]"" " & [c1]');
    const renamed = [{ ...COLUMNS[1], name: 'Width]' }];
    expect(toDisplayFormula(stored, renamed)).toBe('[Width]]] & " ""[Price]"" " & [#deleted]');
  });

  test('are listed for formulas, and through computed columns if asked', () => {
    expect(columnsOfFormula('IF([c7], [c3], "[c2]")')).toEqual(['c7', 'c3']);
    expect(withInputs(['c7', 'c3', 'c4'], COLUMNS)).toEqual(['c7', 'c3', 'c4', 'c6', 'c1']);
  });
});

describe('completion', () => {
  /** Each option as the formula that choosing it leaves. `|` is the caret. */
  function choices(text) {
    const formula = text.replace('|', '');
    const { start, end, options } = completeFormula(formula, text.indexOf('|'), COLUMNS);
    return options.map(({ insert }) => formula.slice(0, start) + insert + formula.slice(end));
  }

  test('offers columns in brackets, and functions too outside them', () => {
    expect(choices('2 * [pri|')).toEqual(['2 * [Price]', '2 * [Gross price]']);
    expect(choices('[Na|xx] & [Due]')).toEqual(['[Name] & [Due]']);
    expect(choices('[Na| & [Due]')).toEqual(['[Name] & [Due]']);
    expect(choices('1 + ro|')).toEqual(['1 + ROUND(', '1 + [Gross price]']);
    expect(choices('tod|')).toEqual(['TODAY()']);
  });

  test('offers nothing in text or after a value', () => {
    expect(choices('"pri|')).toEqual([]);
    expect(choices('[Price] |')).toEqual([]);
  });

  test('names the parameter being written', () => {
    const formula = 'IFS([Dear], "a,(", ABS(1) > 0, (1 + ';
    expect(callAtCaret(formula, formula.length)).toMatchObject({ name: 'IFS', parameter: 1 });
    expect(callAtCaret('ABS(1)', 6)).toBeUndefined();
  });
});
