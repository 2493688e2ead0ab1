import type { Token, Tokens } from 'marked';
import { createElement, Fragment, memo, type ReactNode } from 'react';
import { readMarkdown, type NoteToken } from './read-markdown.ts';
import styles from './View.module.css';

const UNSAFE_PROTOCOLS = ['javascript:', 'vbscript:', 'data:'];

/** Drawn as elements, never as HTML, so that nothing in a note can run. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return drawAll(readMarkdown(text));
});

function drawAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{draw(token as NoteToken)}</Fragment>);
}

function draw(token: NoteToken): ReactNode {
  switch (token.type) {
    case 'text':
      return token.tokens ? drawAll(token.tokens) : decodeEntities(token.text);
    case 'escape':
    case 'html':
      return token.text;
    case 'paragraph':
      return <p>{drawAll(token.tokens)}</p>;
    case 'heading':
      // The page has its own top-level heading.
      if (token.depth === 1) return <h2 className={styles.title}>{drawAll(token.tokens)}</h2>;
      return createElement(`h${token.depth}`, null, drawAll(token.tokens));
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return <token.type>{drawAll(token.tokens)}</token.type>;
    case 'br':
    case 'hr':
      return <token.type />;
    case 'highlight':
      return <mark>{drawAll(token.tokens)}</mark>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'code':
      return (
        <pre>
          <code>{token.text}</code>
        </pre>
      );
    case 'link':
      return drawLink(token);
    case 'image':
      // An image would tell its host who looks at the board; the image widget shows our own files.
      return drawAll(token.tokens);
    case 'list':
      if (!token.ordered) return <ul>{drawAll(token.items)}</ul>;
      return <ol start={Number(token.start)}>{drawAll(token.items)}</ol>;
    case 'list_item':
      return <li>{drawAll(token.tokens)}</li>;
    case 'checkbox':
      return (
        <>
          <input type="checkbox" aria-label="Done" checked={token.checked} readOnly />{' '}
        </>
      );
    case 'table':
      return drawTable(token);
    case 'footnote-mark':
      return <sup>{token.label}</sup>;
    case 'footnote':
      return (
        <p>
          {token.label}:{drawAll(token.tokens)}
        </p>
      );
    case 'alert-title':
      return <p>{token.label}</p>;
    case 'space':
    case 'def':
      return null;
  }
}

function drawLink({ href, title, tokens }: Tokens.Link): ReactNode {
  const address = decodeEntities(href);
  if (!isSafe(address)) return drawAll(tokens);
  return (
    <a href={address} title={title ?? undefined} target="_blank" rel="noopener noreferrer">
      {drawAll(tokens)}
    </a>
  );
}

function drawTable({ header, rows }: Tokens.Table): ReactNode {
  const drawRow = (cells: Tokens.TableCell[], index: number): ReactNode => (
    <tr key={index}>
      {cells.map((cell, key) =>
        createElement(
          cell.header ? 'th' : 'td',
          { key, style: { textAlign: cell.align ?? undefined } },
          drawAll(cell.tokens),
        ),
      )}
    </tr>
  );
  return (
    <table>
      <thead>{drawRow(header, 0)}</thead>
      <tbody>{rows.map(drawRow)}</tbody>
    </table>
  );
}

function isSafe(address: string): boolean {
  try {
    return !UNSAFE_PROTOCOLS.includes(new URL(address, 'https://relative.invalid').protocol);
  } catch {
    return false;
  }
}

/** The browser knows the names of them all. */
function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent,
  );
}
