// @vitest-environment happy-dom
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '../../src/widgets/text/Markdown.tsx';

const draw = (text) =>
  renderToStaticMarkup(<Markdown text={text} />).replace(/ (class|target|rel)="[^"]*"/g, '');
const box = (checked) => `<input type="checkbox" aria-label="Done" readOnly=""${checked}/>`;

test.each([
  ['# A\n### B\none\ntwo  \nthree', '<h2>A</h2><h3>B</h3><p>one\ntwo<br/>three</p>'],
  ['#1 in sales', '<p>#1 in sales</p>'],
  ['Do:\n- a\n  - b', '<p>Do:</p><ul><li>a<ul><li>b</li></ul></li></ul>'],
  ['3. a\n\n4. b', '<ol start="3"><li><p>a</p></li><li><p>b</p></li></ol>'],
  ['- [ ] a\n- [x] b', `<ul><li>${box('')} a</li><li>${box(' checked=""')} b</li></ul>`],
  ['a ==*b*== ~~c~~ d == e == f', '<p>a <mark><em>b</em></mark> <del>c</del> d == e == f</p>'],
  ['~5 to ~6, or 5~6~7', '<p>~5 to ~6, or 5~6~7</p>'],
  [
    'Up[^1]\n\n[^1]: *Audited*\n[^2]: b',
    '<p>Up<sup>1</sup></p><p>1: <em>Audited</em></p><p>2: b</p>',
  ],
  ['> [!NOTE]\n> Shut', '<blockquote><p>NOTE</p><p>Shut</p></blockquote>'],
  ['```js\n<a> &amp;\n```\n***', '<pre><code>&lt;a&gt; &amp;amp;</code></pre><hr/>'],
  ['R&D &copy; &#8364; &nope; `&lt;` \\*', '<p>R&amp;D © € &amp;nope; <code>&amp;lt;</code> *</p>'],
  ['<div>\n**a** <!-- b -->', '<p>&lt;div&gt;\n<strong>a</strong> &lt;!-- b --&gt;</p>'],
  ['![A chart](/a.png)', '<p>A chart</p>'],
  [
    '| a | b |\n|---|--:|\n| 1 | 2 |',
    '<table><thead><tr><th>a</th><th style="text-align:right">b</th></tr></thead>' +
      '<tbody><tr><td>1</td><td style="text-align:right">2</td></tr></tbody></table>',
  ],
])('draws %j', (markdown, html) => {
  expect(draw(markdown)).toBe(html);
});

test.each([
  ['www.example.com', 'http://www.example.com'],
  ['https://example.com/?a=1&copy=2', 'https://example.com/?a=1&amp;copy=2'],
  ['ada@example.com', 'mailto:ada@example.com'],
  ['[a](/boards)', '/boards'],
  ['[a](tel:1)', 'tel:1'],
  ['[a][1]\n\n[1]: https://example.com', 'https://example.com'],
])('links %j', (markdown, address) => {
  expect(draw(markdown)).toContain(`<a href="${address}">`);
});

test.each(['javascript:x', 'JaVa&#115;cript:x', 'java&#9;script:x', 'data:text/html,x', 'http://'])(
  'shows only the text of a link to %s',
  (address) => {
    expect(draw(`[a](${address})`)).toBe('<p>a</p>');
  },
);
