import { Uint8ArrayReader, ZipReader, type FileEntry } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { Parser } from 'saxen';
import { formatBytes } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { FormatError } from '../errors.ts';
import { encrypted } from '../sniff.ts';
import type { OnProgress } from '../types.ts';

/** No tag or cell is this long, and the parser would hold it all while waiting for its end. */
const LONGEST_TOKEN = 1 << 23;

export type Attributes = Partial<Record<string, string>>;

/** Names come without their namespace prefix, and attribute values still escaped. */
export interface XmlHandlers {
  open?: (name: string, attributes: () => Attributes) => void;
  close?: (name: string) => void;
  text?: (text: string) => void;
}

export function damaged(): FormatError {
  return new FormatError({
    code: 'damaged',
    problem: 'The workbook is truncated or damaged.',
    advice: 'Download or save it again.',
  });
}

const ENTITIES: Attributes = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

// The parser's own decoder cuts references past U+FFFF, such as emoji, to 16 bits.
export function unescapeXml(text = ''): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#(x?[\da-f]+)|(\w+));/gi, (whole, code?: string, name?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name ?? ''] ?? whole),
  );
}

function localName(name: string): string {
  return name.includes(':') ? name.slice(name.indexOf(':') + 1) : name;
}

function xmlSink(
  { open, close, text }: XmlHandlers,
  onBytes: (count: number) => void,
): WritableStream<Uint8Array> {
  let decoder: TextDecoder | undefined;
  let sinceTag = 0;
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      sinceTag = 0;
      open?.(localName(name), attributes);
    })
    .on('closeTag', (name) => close?.(localName(name)))
    .on('text', (value) => text?.(unescapeXml(value)))
    .on('cdata', (value) => text?.(value))
    .on('error', () => {
      throw damaged();
    });
  return new WritableStream({
    write(chunk) {
      onBytes(chunk.length);
      if ((sinceTag += chunk.length) > LONGEST_TOKEN) throw damaged();
      decoder ??= new TextDecoder(chunk[0] === 0xff ? 'utf-16le' : 'utf-8');
      parser.write(decoder.decode(chunk, { stream: true }));
    },
    close: () => parser.end(),
  });
}

/** A workbook's parts, parsed as they are unpacked and never held whole. */
export class Archive {
  readonly #entries: Map<string, FileEntry>;

  private constructor(entries: FileEntry[]) {
    const pathOf = ({ filename }: FileEntry): string =>
      filename.replaceAll('\\', '/').replace(/^\//, '');
    this.#entries = new Map(entries.map((entry) => [pathOf(entry).toLowerCase(), entry]));
  }

  static async open(bytes: Uint8Array): Promise<Archive> {
    const reader = new ZipReader(new Uint8ArrayReader(bytes), {
      useWebWorkers: false,
      checkSignature: true,
    });
    const entries = await reader.getEntries().catch(() => Promise.reject(damaged()));
    if (entries.some((entry) => entry.encrypted)) throw encrypted();
    if (
      entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > LIMITS.unpackedWorkbookBytes
    ) {
      throw new FormatError({
        code: 'too-large',
        problem: `The workbook unpacks to more than the limit of ${formatBytes(LIMITS.unpackedWorkbookBytes)}.`,
        advice: 'Save the sheet that you need as CSV.',
      });
    }
    return new Archive(entries.filter((entry) => !entry.directory));
  }

  has(path: string): boolean {
    return this.#entries.has(path.toLowerCase());
  }

  async parse(path: string, handlers: XmlHandlers, onProgress?: OnProgress): Promise<void> {
    const entry = this.#entries.get(path.toLowerCase());
    if (!entry) throw damaged();
    let unpacked = 0;
    const sink = xmlSink(handlers, (count) => {
      // The limit was checked on the sizes that the archive states, so hold it to them.
      if ((unpacked += count) > entry.uncompressedSize) throw damaged();
      onProgress?.(unpacked / entry.uncompressedSize);
    });
    try {
      await entry.getData(sink);
    } catch (error) {
      throw error instanceof FormatError ? error : damaged();
    }
  }
}
