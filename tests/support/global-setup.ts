import fs from 'node:fs';
import { buildIfStale } from '../../scripts/project.js';
import { scratchFolder } from './cli.ts';

/** Builds the server, and gives the run a scratch folder that goes when it ends. */
export default function setup() {
  buildIfStale('node');
  const scratch = scratchFolder();
  process.env.TEST_SCRATCH = scratch;
  return () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
