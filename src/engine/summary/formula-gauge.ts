import { checkOver } from '../../model/formula/check.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import { compile } from '../formula/compile.ts';
import type { Evaluator } from '../formula/evaluator.ts';
import { QueryError, type Scope } from '../scope.ts';
import type { Gauge } from './measures.ts';

type Input = readonly [Measure, Gauge];

/** Works a formula out from its inputs' values in each group, so that nothing is averaged. */
export function formulaGauge(formula: string, inputs: Input[], scope: Scope): Gauge {
  const columns = inputs.map(([{ id = '' }, { vector }]) => ({
    id,
    name: id,
    type: vector?.type ?? 'number',
  }));
  const checked = checkOver(formula, columns);
  if (!checked.ok) throw new QueryError('bad-formula', undefined, checked.problem.message);

  const readers = new Map(inputs.map((input) => [input[0].id, readerOf(input)]));
  const evaluate = compile(checked.expression, scope, (id) => readers.get(id)!);
  return {
    read(group) {
      const isEmpty =
        inputs.length > 0 && inputs.every(([, { read }]) => Number.isNaN(read(group)));
      const value = isEmpty ? null : evaluate(group);
      return typeof value === 'number' ? value + 0 : NaN;
    },
  };
}

function readerOf([measure, { read, vector }]: Input): Evaluator {
  if (vector?.type === 'text' || vector?.type === 'boolean')
    return (group) => vector.decode(read(group));
  // With nothing lost, won over won and lost is 100%.
  const blank = isAdditive(measure) ? 0 : null;
  return (group) => {
    const value = read(group);
    return Number.isNaN(value) ? blank : value;
  };
}
