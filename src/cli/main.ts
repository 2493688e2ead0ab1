#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { OperatorError } from '../server/errors.ts';
import { backupCommand } from './backup.ts';
import { inspectCommand } from './inspect.ts';
import { pushCommand } from './push.ts';
import { restoreCommand } from './restore.ts';
import { runnerCommand } from './runner.ts';
import { serveCommand } from './serve.ts';
import { usersCommand } from './users.ts';

const program = new Command('tallywall')
  .description(description)
  .version(version)
  .addCommand(serveCommand)
  .addCommand(runnerCommand)
  .addCommand(backupCommand)
  .addCommand(restoreCommand)
  .addCommand(usersCommand)
  .addCommand(inspectCommand)
  .addCommand(pushCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof OperatorError ? error.message : error);
  process.exit(1);
}
