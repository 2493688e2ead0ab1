import { fork, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import type { Log, Orders, Report } from './protocol.ts';

/** The bundle puts it beside the file that this code ends up in. */
const ENTRY = path.join(import.meta.dirname, 'runner-workspace.js');

interface ProcessOptions {
  log: Log;
  /** Not called after `end`. */
  onEnded: (how: string) => void;
}

/** The runner's end of the process that works for one workspace. */
export class WorkspaceProcess {
  readonly workspace: string;
  /** Its resident memory at its last pulse. */
  bytes = 0;
  readonly #child: ChildProcess;
  #silentMs = 0;

  constructor(workspace: string, { log, onEnded }: ProcessOptions) {
    this.workspace = workspace;
    this.#child = fork(ENTRY, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    this.#child.on('error', (err) => onEnded(err.message));
    this.#child.on('exit', (code, signal) => onEnded(signal ?? `exit code ${code}`));
    this.#child.on('message', (report: Report) => {
      if (report.type === 'log')
        return log[report.level]({ workspace, ...report.fields }, report.message);
      this.bytes = report.bytes;
      this.#silentMs = report.busyMs;
    });
  }

  send(orders: Orders): void {
    // If it has gone, its exit says so.
    this.#child.send(orders, () => {});
  }

  /** Ticks are counted, not the clock, so that a machine that slept is not taken for a hang. */
  countSilence(ms: number): number {
    return (this.#silentMs += ms);
  }

  /** All that it knows is in the database or can be worked out again. */
  end(): void {
    this.#child.removeAllListeners('exit').kill('SIGKILL');
  }
}
