import type { ColumnId } from './column.ts';
import type { FeedTarget } from './feed.ts';
import type { ImportMode } from './import.ts';

export type SourceKind = 'url' | 'sheet' | 'api' | 'postgres';

export interface Paging {
  by: 'page' | 'offset' | 'cursor' | 'link';
  /** The query parameter that carries it, which is named as `by` unless given. */
  parameter?: string;
  /** Where in an answer the next cursor or address is, as in `meta.next`. */
  cursor?: string;
}

/** Where a source's rows come from. */
export interface Link {
  kind: SourceKind;
  url: string;
  headers?: Record<string, string>;
  /** The key file that Google gives. */
  service_account?: { client_email: string; private_key: string; token_uri?: string };
  /** Where in an API's answer the rows are, as in `data.items`. */
  list?: string;
  paging?: Paging;
  query?: string;
}

/** A link without its secrets. */
export interface ShownLink extends Omit<Link, 'url' | 'headers' | 'service_account'> {
  address: string;
  header_names: string[];
  account?: string;
}

export interface Source {
  id: string;
  workspace_id: string;
  dataset_id: string;
  part: string | null;
  link: ShownLink;
  mode: ImportMode;
  span_column: ColumnId | null;
  /** The reader's options. */
  read: object;
  every_seconds: number;
  next_pull_at: string;
  /** Set while a pull is under way. */
  started_at: string | null;
  pulled_at: string | null;
  failing_since: string | null;
  problem: string | null;
  /** Whether the problem is in the content, which a person can look at and accept. */
  needs_review: boolean;
}

/** The last content that a source's dataset took. */
export interface Taken {
  fingerprint?: string;
  /** The names of its columns, as the file has them. */
  header: string[];
  rows: number;
  /** The rows that a person chose to leave out or put back. */
  chosen?: string[];
  /** The values that do not fit their columns, and that a person agreed to leave blank. */
  blanked?: string[];
}

/** All that a runner needs for one pull. */
export interface Pull extends Pick<Source, 'mode' | 'read'> {
  version: number;
  link: Link;
  taken: Taken | null;
  target: FeedTarget;
  /** The dataset's. */
  rowCount: number;
  /** By name. */
  span: string | null;
  lacksSpan: boolean;
}

/** Empty until a runner has fetched it. */
export interface SourcePreview {
  problem?: string;
  name?: string;
  fingerprint?: string;
  chunks?: number;
  base64?: string;
}
