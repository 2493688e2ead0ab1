// npm start: installs and builds what is missing, then serves in this same process.
import { pathToFileURL } from 'node:url';
import { buildIfStale, CLI, installIfNeeded } from './project.js';

installIfNeeded();
buildIfStale('node');
buildIfStale('web');
process.argv.splice(1, 1, CLI, 'serve');
await import(pathToFileURL(CLI).href);
