const TOTAL_WORD =
  /(?<!\p{L})(?:(?:sub-?|sous-|grand ?)?tota(?:ls?|le|les|al|ux)|subtotaal|totalt|sum|(?:zwischen|del)?summ[ae]|somme|suma|(?:ins)?gesamt\p{L}*|(?:teil)?ergebnis|razem|celkem|yhteensä|toplam|итого|всего)(?!\p{L})|[合总總小][計计]|[합소총]계/iu;
const LONGEST_LABEL = 80;

export function hasTotalWord(text: string): boolean {
  return text.length < LONGEST_LABEL && TOTAL_WORD.test(text);
}

/** What a label says besides "total": `Alder Cafe` for `Total for Alder Cafe`. */
export function besidesTotal(text: string): string {
  return text.replace(TOTAL_WORD, '').replace(/^[\s:*–-]*(?:(?:for|of) )?|[\s:*–-]+$/gi, '');
}

export const MEAN_LABEL =
  /^(?:overall )?(?:average|avg|mean|durchschnitt|mittelwert|moyenne|promedio|m[eé]dia|gemiddelde?|平均)\.?:?$/iu;

export const ALL_LABEL = /^(?:all|overall|combined|alle|tous|toutes|tod[oa]s|tutti)(?: \S+){0,2}$/i;

/** What a statement ends with. */
export const CLOSING_LABEL =
  /^(?:(?:opening|closing|starting|ending|final) )?balance:?$|^net(?: (?:profit|loss|income|result))?:?$/i;

/** What is left when one total is taken from another. */
export const BALANCE_LABEL =
  /\b(?:net|profit|loss|margin|surplus|deficit|difference|balance|remaining|saldo|gewinn|solde)\b/i;

export const RATIO_LABEL = /%|\b(?:margin|marge|percent(?:age)?|ratio|growth)\b/i;

const STATISTIC_LABEL =
  /^(?:average|avg|mean|median|min(?:imum)?|max(?:imum)?|highest|lowest|count|number of|std\.? ?dev|standard deviation|anzahl)\b/i;

export const SUMMARY_TITLE = /^(?:\S+ )?(?:summary|totals|statistics|zusammenfassung|resumen):?$/i;

export function isSummaryLabel(text: string): boolean {
  return hasTotalWord(text) || MEAN_LABEL.test(text) || STATISTIC_LABEL.test(text);
}

/** What people write in place of a number. */
export const EXCUSE = /^(?:tb[acd]|pending|unknown|none|absent|closed|cancell?ed|missing|\?+)$/i;
