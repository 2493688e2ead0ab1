// npm run migration -- <name>: see docs/development/database.md.
import { importTypeScript, installIfNeeded, ROOT } from './project.js';

installIfNeeded();
const { runCommand } = await importTypeScript('scripts/sql/command.ts');
process.exitCode = await runCommand(ROOT, process.argv.slice(2));
