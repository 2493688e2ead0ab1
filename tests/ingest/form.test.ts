import { expect, test } from 'vitest';
import { withoutForm } from '../../src/ingest/form.ts';

async function read(body) {
  const request = new Request('http://localhost/', { method: 'POST', body });
  const bytes = new Uint8Array(await request.arrayBuffer());
  return new TextDecoder().decode(await withoutForm(bytes, request));
}

function multipart(parts) {
  const form = new FormData();
  for (const [name, value] of Object.entries(parts)) form.append(name, value);
  return form;
}

test('a form is one row', async () => {
  const row = { 'by.name': 'Zoë B', tag: '["a","b"]' };
  expect(JSON.parse(await read('by[name]=Zo%C3%AB+B&tag=a&tag=b'))).toEqual(row);
  expect(await read(multipart({ n: '5' }))).toBe('{"n":"5"}');
});

test('an uploaded file is the body, and must come alone', async () => {
  const file = new Blob(['n\n5\n']);
  expect(await read(multipart({ file }))).toBe('n\n5\n');
  await expect(read(multipart({ file, n: '5' }))).rejects.toThrow(/either fields or one file/);
});

test.each(['sep=;\na;b\n1;2', '{"a":"b=c"}', 'x=y\n1\n'])('%j is no form', async (body) => {
  expect(await read(body)).toBe(body);
});
