import { expect, test } from 'vitest';
import { refuseNewerSyntax } from '../../scripts/televisions.ts';

function complaintsAbout(code: string) {
  const complaints: string[] = [];
  const context = { error: (message: string) => complaints.push(message) };
  refuseNewerSyntax.generateBundle.call(context, {}, { a: { type: 'chunk', fileName: 'a', code } });
  return complaints;
}

test.each([
  'class A{#a;has(b){return#a in b}}',
  'class A{static{this.a=1}}',
  'class A{static name="a"}',
])('the build refuses %s', (code) => {
  expect(complaintsAbout(code)).toEqual([expect.stringContaining('Chromium 87 cannot run')]);
});

test('the build takes private and static fields', () => {
  expect(complaintsAbout('class A{#a=1;static names=[];b(){return this.#a instanceof A}}')).toEqual(
    [],
  );
});
