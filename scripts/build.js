// npm run build: builds the targets named, or both. npm also runs this to pack or install from git.
import { buildIfStale, installIfNeeded, isInstalled } from './project.js';

if (!isInstalled('vite')) installIfNeeded();
const named = process.argv.slice(2);
for (const target of named.length > 0 ? named : ['node', 'web']) buildIfStale(target);
