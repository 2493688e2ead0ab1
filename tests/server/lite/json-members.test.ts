import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonMembers } from '../../../src/server/lite/json-members.ts';

const awkward = fc.string({
  unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', ':', 'é', '\n'),
});

test('agrees with JSON.parse', () => {
  const objects = fc.dictionary(awkward, fc.oneof(fc.jsonValue(), awkward, fc.array(awkward)));
  const property = fc.property(objects, fc.constantFrom(0, 2), (object, indent) => {
    const json = JSON.stringify(object, null, indent);
    const members = [...jsonMembers(json)].map(([name, value]) => [name, JSON.parse(value)]);
    expect(members).toEqual(Object.entries(JSON.parse(json)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  '',
  '[]',
  '{',
  '{"a"}',
  '{"a":}',
  '{"a":1,}',
  '{a:1}',
  '{"a":"}',
  '{"a":[}',
  '{"a":1}{"b":2}',
])('refuses %j', (json) => expect(() => jsonMembers(json)).toThrow(SyntaxError));
