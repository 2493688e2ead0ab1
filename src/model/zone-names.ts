/** Browsers go on listing these zones by names that were given up, and old ones know no other. */
const RENAMED = new Map([
  ['Africa/Asmera', 'Africa/Asmara'],
  ['America/Buenos_Aires', 'America/Argentina/Buenos_Aires'],
  ['America/Catamarca', 'America/Argentina/Catamarca'],
  ['America/Coral_Harbour', 'America/Atikokan'],
  ['America/Cordoba', 'America/Argentina/Cordoba'],
  ['America/Godthab', 'America/Nuuk'],
  ['America/Indianapolis', 'America/Indiana/Indianapolis'],
  ['America/Jujuy', 'America/Argentina/Jujuy'],
  ['America/Louisville', 'America/Kentucky/Louisville'],
  ['America/Mendoza', 'America/Argentina/Mendoza'],
  ['Asia/Calcutta', 'Asia/Kolkata'],
  ['Asia/Katmandu', 'Asia/Kathmandu'],
  ['Asia/Rangoon', 'Asia/Yangon'],
  ['Asia/Saigon', 'Asia/Ho_Chi_Minh'],
  ['Atlantic/Faeroe', 'Atlantic/Faroe'],
  ['Europe/Kiev', 'Europe/Kyiv'],
  ['Pacific/Enderbury', 'Pacific/Kanton'],
  ['Pacific/Ponape', 'Pacific/Pohnpei'],
  ['Pacific/Truk', 'Pacific/Chuuk'],
]);
const FORMER = new Map([...RENAMED].map(([former, present]) => [present, former]));

export function presentZoneName(zone: string): string {
  return RENAMED.get(zone) ?? zone;
}

/** The name that every browser knows. */
export function formerZoneName(zone: string): string {
  return FORMER.get(zone) ?? zone;
}

/** Every zone once, under its present name. `chosen` keeps its value, whichever name that is. */
export function zoneOptions(chosen: string): { value: string; label: string }[] {
  const names = [...Intl.supportedValuesOf('timeZone'), chosen].map(presentZoneName).sort();
  return [...new Set(['UTC', ...names])].map((name) => ({
    value: name === presentZoneName(chosen) ? chosen : name,
    label: name.replaceAll('_', ' '),
  }));
}
