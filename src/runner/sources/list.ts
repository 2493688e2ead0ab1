import type { SourceKind } from '../../model/source.ts';
import { fetchApi } from './api/fetch.ts';
import type { Fetcher } from './contract.ts';
import { fetchPostgres } from './postgres/fetch.ts';
import { fetchSheet } from './sheet/fetch.ts';
import { fetchUrl } from './url/fetch.ts';

export const FETCHERS: Record<SourceKind, Fetcher> = {
  api: fetchApi,
  postgres: fetchPostgres,
  sheet: fetchSheet,
  url: fetchUrl,
};
