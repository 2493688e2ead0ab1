import { words, type Profile } from './profile.ts';

const CODE = words(`
  id identification uuid guid key code zip zipcode postcode postal sku isbn ean fips ref idx rank
  lat latitude lon lng longitude version unnamed
`);
const NUMBERED = /(\b(no|nr|num|number)|#)$|^#|^(row|index|month|week|day|hour|quarter|weekday)$/;
/** A number under one of these names says which one, not how many. */
const NUMBERED_THING =
  /(^|(?<!\b(per|by|of)) )(order|invoice|ticket|account|customer|store|branch|room|category|class|cluster|group|type|status|region|department|dept|sex|gender|tier|zone)$/;
const CONTACT =
  /\b(e ?mail|(tele)?phone|tel|fax|address|street|contact|ip|iban|ssn|password)( (address|number|no|\d))?$|^(mobile|(first|last|given|family|sur) ?name)$/;
const EMAIL_OR_PHONE = /[^\s@]@[^\s@]+\.\w|^(\+\d|\(\d+\))[\d ()-]{7,}$|^\d{3}-\d{3}-\d{4}$/;
const FREE_TEXT = words('note comment description url link message');
const PERIOD = words('date day week month quarter period year');
const SERIAL = /^[\w#/-]*\d[\w#/-]*$/;

function holdsMostly({ values }: Profile, share: number, test: (text: string) => boolean): boolean {
  return values.filter((value) => test(String(value))).length > values.length * share;
}

export function isNamedAsPeriod({ name }: Pick<Profile, 'name'>): boolean {
  return PERIOD.test(name);
}

export function isNamedAsCode({ name }: Profile): boolean {
  return CODE.test(name);
}

/** A number that names something, such as a postcode, a category or a row. */
export function isNumericCode({ column, name, values }: Profile): boolean {
  if (column.format?.style === 'currency') return false;
  if (CODE.test(name) || NUMBERED.test(name) || column.format?.style === 'bare') return true;
  return NUMBERED_THING.test(name) && values.every(Number.isInteger);
}

export function countsRows({ values }: Profile): boolean {
  return values.length >= 10 && values.every((value, index) => value === Number(values[0]) + index);
}

/** Text such as `A-1042`, in a column that has one for each row. */
export function isSerial(it: Profile): boolean {
  return !isNamedAsPeriod(it) && holdsMostly(it, 0.9, (text) => SERIAL.test(text));
}

/** Boards end up on walls, where nobody's address belongs. */
export function isContactDetail(it: Profile): boolean {
  if (it.column.type === 'boolean') return false;
  if (CONTACT.test(it.name)) return true;
  return it.column.type === 'text' && holdsMostly(it, 0.02, (text) => EMAIL_OR_PHONE.test(text));
}

export function isProse(it: Profile): boolean {
  return FREE_TEXT.test(it.name) || holdsMostly(it, 0.25, (text) => text.length > 50);
}
