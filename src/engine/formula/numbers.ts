import * as decimal from '../../model/decimal.ts';
import { folding, strict, type Implementation } from './evaluator.ts';

function irrational(compute: (value: number) => number): Implementation {
  return strict((value: number) => decimal.withoutNoise(compute(value)));
}

export const NUMBERS = {
  '+': strict(decimal.add),
  '-': strict(decimal.subtract),
  '*': strict(decimal.multiply),
  '/': strict(decimal.divide),
  '^': strict(decimal.power),
  ABS: strict(Math.abs),
  ROUND: strict(decimal.round),
  FLOOR: strict(Math.floor),
  CEILING: strict(Math.ceil),
  SQRT: irrational(Math.sqrt),
  LN: irrational(Math.log),
  EXP: irrational(Math.exp),
  MOD: strict(decimal.modulo),
  SUM: folding(decimal.add),
  MIN: folding<number>(Math.min),
  MAX: folding<number>(Math.max),
} satisfies Record<string, Implementation>;
