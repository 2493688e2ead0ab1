// npm run build: builds the targets named, or both.
import { buildIfStale } from './project.js';

const named = process.argv.slice(2);
for (const target of named.length > 0 ? named : ['node', 'web']) buildIfStale(target);
