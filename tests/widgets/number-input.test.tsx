// @vitest-environment happy-dom
import { cleanup, render, screen } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { useState } from 'react';
import { afterEach, expect, test } from 'vitest';
import { NumberInput } from '../../src/widgets/controls/NumberInput.tsx';

const DAYS = { integer: true, min: 1, max: 36_500 };

afterEach(cleanup);

function open(start, rules) {
  const sent = [];
  function Form() {
    const [value, setValue] = useState(start);
    function send(event) {
      event.preventDefault();
      sent.push(value);
    }
    return (
      <form onSubmit={send}>
        <NumberInput value={value} onChange={setValue} {...rules} />
        <output>{String(value)}</output>
        <button type="button" onClick={() => setValue(77)}>
          Colleague
        </button>
        <button type="submit">Save</button>
      </form>
    );
  }
  render(<Form />);
  const user = userEvent.setup({ delay: null });
  const input = screen.getByRole('textbox');
  return {
    sent,
    input,
    type: (text) => user.tripleClick(input).then(() => user.keyboard(text)),
    press: (name) => user.click(screen.getByRole('button', { name })),
  };
}

const held = () => screen.getByRole('status').textContent;
const reason = () => screen.queryByRole('alert')?.textContent;

test.each([
  ['50k', {}, 50_000, '50000'],
  ['$1,250,000.50', {}, 1_250_000.5, '1250000.5'],
  ['7', { format: { style: 'percent' } }, 0.07, '7%'],
  ['2 min', { format: { style: 'duration' }, ...DAYS }, 120, '120'],
  ['{Backspace}', DAYS, null, ''],
])('%s is saved, and then shown as it was understood', async (text, rules, value, shown) => {
  const { sent, input, type, press } = open(90, rules);
  await type(text);
  await press('Save');
  expect([sent, input.value, reason()]).toEqual([[value], shown, undefined]);
});

test.each([
  ['3 months', DAYS, 'Type a whole number from 1 to 36,500.'],
  ['50k', DAYS, 'Type a whole number from 1 to 36,500.'],
  ['2.5', DAYS, 'Type a whole number from 1 to 36,500.'],
  ['100%', DAYS, 'Type a whole number from 1 to 36,500.'],
  ['10.000', DAYS, '“10.000” could be 10 or 10000. Type the one you mean.'],
  ['50 or so', {}, '“50 or so” is not a number. Type one such as 1250.5, 50k or 1.5M.'],
  ['{End}{Backspace}{Backspace}', { required: true }, 'Type a number.'],
])('%s blocks the form, and no part of it is kept', async (text, rules, why) => {
  const { sent, type, press } = open(90, rules);
  await type(text);
  expect(held()).toBe('90');
  await press('Save');
  expect([sent, held(), reason()]).toEqual([[], '90', why]);

  await type('30{Enter}');
  expect([sent, reason()]).toEqual([[30], undefined]);
});

test('a number that is half typed is not scolded until it is sent', async () => {
  const { sent, type } = open(90);
  await type('1,000,0');
  expect([held(), reason()]).toEqual(['90', undefined]);
  await type('1,000,0{Enter}');
  expect([sent, reason()]).toEqual([[], expect.stringContaining('is not a number')]);
});

test('refused text gives way to a value that arrives after the focus has left', async () => {
  const { input, type, press } = open(90);
  await type('5x');
  await press('Colleague');
  expect([input.value, reason(), input.validity.valid]).toEqual(['77', undefined, true]);
});
