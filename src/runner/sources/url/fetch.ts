import type { Fetcher } from '../contract.ts';
import { dataIn, fileNameOf, get } from '../get.ts';

export const fetchUrl: Fetcher = async ({ url, headers }, fetching) => {
  const answer = dataIn(await get(url, headers, fetching));
  return { name: fileNameOf(answer), bytes: answer.body };
};
