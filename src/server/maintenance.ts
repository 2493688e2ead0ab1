/** The loop around `maintain()`. The Edge Function runs it too, so it uses Web APIs alone. */
import { messageOf } from './errors.ts';

export interface MaintenanceReport {
  more: boolean;
  /** Files that nothing uses. SQL may not remove them itself. */
  files: { bucket: string; name: string }[];
  failures: string[];
}

export interface Maintained {
  /** Calls `maintain()` in a transaction of its own. */
  step(): Promise<MaintenanceReport>;
  /** Resolves to how many files went. */
  removeFiles(bucket: string, names: string[]): Promise<number>;
}

export interface MaintenanceOutcome {
  removed: number;
  failures: string[];
}

/** Repeats `maintain()` until it is done or time is up, and removes the files that it names. */
export async function maintainUntilDone(
  backend: Maintained,
  deadline = Infinity,
): Promise<MaintenanceOutcome> {
  const failures = new Set<string>();
  let removed = 0;
  for (let more = true; more && Date.now() < deadline;) {
    const report = await backend.step();
    more = report.more;
    for (const failure of report.failures) failures.add(failure);

    for (const bucket of new Set(report.files.map((file) => file.bucket))) {
      const names = report.files.filter((file) => file.bucket === bucket).map(({ name }) => name);
      try {
        removed += await backend.removeFiles(bucket, names);
      } catch (error) {
        failures.add(`Storage: ${messageOf(error)}`);
      }
    }
  }
  return { removed, failures: [...failures] };
}
