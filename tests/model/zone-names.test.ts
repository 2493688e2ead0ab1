import { expect, test } from 'vitest';
import { formerZoneName, presentZoneName, zoneOptions } from '../../src/model/zone-names.ts';

const matching = (chosen: string, pattern: RegExp) =>
  zoneOptions(chosen).filter(({ label }) => pattern.test(label));

test('zones are offered once, under their present names', () => {
  expect(zoneOptions('Europe/Berlin')[0].value).toBe('UTC');
  expect(matching('UTC', /Kolkata|Calcutta|Kyiv|Kiev|Minh|Saigon/)).toEqual([
    { value: 'Asia/Ho_Chi_Minh', label: 'Asia/Ho Chi Minh' },
    { value: 'Asia/Kolkata', label: 'Asia/Kolkata' },
    { value: 'Europe/Kyiv', label: 'Europe/Kyiv' },
  ]);
});

test('a zone that was saved under its former name stays chosen', () => {
  expect(matching('Europe/Kiev', /Kyiv|Kiev/)).toEqual([
    { value: 'Europe/Kiev', label: 'Europe/Kyiv' },
  ]);
});

test('both names of each zone mean the same one', () => {
  const idOf = (timeZone: string) =>
    new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  for (const zone of Intl.supportedValuesOf('timeZone')) {
    expect([idOf(presentZoneName(zone)), idOf(formerZoneName(zone))]).toEqual([zone, zone]);
  }
});
