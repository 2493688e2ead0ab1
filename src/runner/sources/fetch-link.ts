import { createHash } from 'node:crypto';
import type { Link } from '../../model/source.ts';
import { asFailure } from '../outbound/failure.ts';
import { Guard } from '../outbound/guard.ts';
import type { Outside } from '../protocol.ts';
import { PULL_LIMITS, type FetchedFile } from './contract.ts';
import { FETCHERS } from './list.ts';

export type Fetched =
  (FetchedFile & { fingerprint: string; problem?: undefined }) | { problem: string };

export async function fetchLink(link: Link, outside: Outside): Promise<Fetched> {
  const guard = new Guard(outside.allowed);
  try {
    const signal = AbortSignal.timeout(PULL_LIMITS.ms);
    const file = await FETCHERS[link.kind](link, { guard, outside, signal });
    return { ...file, fingerprint: createHash('sha256').update(file.bytes).digest('hex') };
  } catch (error) {
    return { problem: asFailure(error, 'The source').message };
  }
}
