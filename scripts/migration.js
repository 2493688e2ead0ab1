// npm run migration -- <name>: see docs/development/database.md.
import path from 'node:path';
import { installIfNeeded, ROOT } from './project.js';

installIfNeeded();
// Vite reads the TypeScript, which Node 20 cannot.
const { runnerImport } = await import('vite');
const { module } = await runnerImport(path.join(ROOT, 'scripts/sql/command.ts'));
process.exitCode = await module.runCommand(ROOT, process.argv.slice(2));
