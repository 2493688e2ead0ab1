import { Shape } from '../values/shape.ts';
import type { Profile } from './profile.ts';

const CODE_NAME =
  /(?:^|[\s_.-])(?:id|no\.?|nr\.?|code|zip|sku|plz|cap|cep|fips|ean|upc|isbn|iban|pin|ref|reference|phone|telephone|mobile ?phone|tel\.?|fax)$|(?:post(?:al)?|zip|bar) ?code|\b(?:zip|postcode)\b|postleitzahl|c[oó]d(?:e|igo) postal|nummer$|(?:account|acct|order|invoice|customer|client|employee|member|ticket|serial|phone|card|part|policy|tracking|reference|po)[\s_.-]*(?:number|num|no\.?|#)$/i;
/** These may also head an amount or a count. */
const THING_NAME = /^(?:account|acct|konto|compte|cuenta|order|invoice|customer|ticket|#)$/i;

/** Whether a column's numbers name things, and so are shown without grouping. */
export function holdsCodes(name: string, profile: Profile): boolean {
  if (CODE_NAME.test(name) || /[a-z]I[dD]$/.test(name)) return true;
  const { examples } = profile.where((shape) => shape !== Shape.marker);
  const digits = examples[0]?.value.length;
  return (
    THING_NAME.test(name) &&
    examples.every(({ value }) => /^\d+$/.test(value) && value.length === digits)
  );
}

const YEAR_WORD = /year|yr|jahr|ann[ée]e|a[ñn]o|jaar|season/i;
const YEAR_NAME =
  /^(?:(?:birth|death|census|model|fiscal|start|end|publication)[\s_.-]*)?(?:year|yr|(?:bau|geburts)?jahr|ann[ée]e|a[ñn]o|jaar)(?:[\s_.-]*(?:built|founded|born|published|of[\s_].+))?$/i;

/** Whether a column's numbers are years. Beyond the usual ones, its name must leave no doubt. */
export function holdsYears(name: string, profile: Profile): boolean {
  if (profile.onlyYears) return YEAR_WORD.test(name);
  const { examples } = profile.where((shape) => shape !== Shape.marker);
  return YEAR_NAME.test(name) && examples.every(({ value }) => /^(?:1\d|2[01])\d\d$/.test(value));
}

const VERSION_NAME = /(?:version|^ver\.?|release|firmware|section|clause|chapter|wbs)(?: no\.?)?$/i;
const MEASURE_NAME =
  /price|cost|amount|total|value|rate|fee|sales|revenue|weight|score|hours|temp|preis|betrag|prix|montant|precio|importe|\(.+\)/i;

/** Whether reading a column as numbers would make one of `2.1` and `2.10`, now or next time. */
export function holdsVersions(name: string, { dotted }: Profile): boolean {
  const values = [...(dotted ?? [])];
  if (VERSION_NAME.test(name)) return values.some((value) => value.includes('.'));
  const clashes = values.some((value) => value.endsWith('.1') && dotted?.has(`${value}0`));
  return clashes && !MEASURE_NAME.test(name);
}
