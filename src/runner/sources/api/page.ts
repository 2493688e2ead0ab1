import { findNodeAtLocation, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { OutsideFailure } from '../../outbound/failure.ts';

const USUAL_LISTS = ['data', 'items', 'results', 'records', 'rows', 'value'];

/** One answer of an API. Its rows stay text, since parsing them would round long ids. */
export class Page {
  readonly #text: string;
  readonly #root: Node;

  constructor(text: string, number: number) {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors);
    if (!root || errors.length > 0)
      throw new OutsideFailure(`Page ${number} is not JSON, or breaks off.`);
    this.#text = text;
    this.#root = root;
  }

  /** The keys that lead to its list: its only one, or one with a usual name. */
  findList(): string {
    if (this.#root.type === 'array') return '';
    const paths = listsIn(this.#root);
    const path = paths.length === 1 ? paths[0] : USUAL_LISTS.find((it) => paths.includes(it));
    if (path !== undefined) return path;
    throw new OutsideFailure(
      paths.length === 0
        ? 'The answer has no list of rows.'
        : `The answer has several lists. Say which has the rows: ${paths.slice(0, 5).join(', ')}.`,
    );
  }

  rows(path: string): string[] {
    const list = this.#at(path);
    if (list?.type === 'null') return [];
    if (list?.type !== 'array')
      throw new OutsideFailure(`An answer has no list${path && ` at “${path}”`}.`);
    return list.children!.map((row) => this.#textOf(row));
  }

  /** Nothing for a value that is absent, null, false or empty. */
  valueAt(path: string): string | undefined {
    const node = this.#at(path);
    if (node?.type === 'number') return this.#textOf(node);
    return (node?.type === 'string' && (node.value as string)) || undefined;
  }

  #at(path: string): Node | undefined {
    return (
      findNodeAtLocation(this.#root, path ? [path] : []) ??
      findNodeAtLocation(this.#root, path.split('.'))
    );
  }

  #textOf({ offset, length }: Node): string {
    return this.#text.slice(offset, offset + length);
  }
}

function listsIn(node: Node, depth = 3): string[] {
  if (node.type !== 'object' || depth === 0) return [];
  return node.children!.flatMap(({ children: [key, value] = [] }) => {
    const name = String(key?.value);
    if (value?.type === 'array')
      return value.children?.every((it) => it.type === 'object') ? [name] : [];
    return value ? listsIn(value, depth - 1).map((path) => `${name}.${path}`) : [];
  });
}
