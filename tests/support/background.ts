import { onTestFinished } from 'vitest';
import { WorkspaceJobs } from '../../src/runner/workspace.ts';
import { startServer, type TestServer } from './server.ts';
import { startService } from './services.ts';
import { startWorker } from './tabs.ts';
import { call, foundTeam, type Team } from './team.ts';

export async function founded(options = {}) {
  const server = await startServer(options);
  onTestFinished(() => server.stop());
  return { server, team: await foundTeam(server) };
}

/** A stand-in for a service, saved as a destination. */
export async function addService({ owner, workspace }: Team, kind = 'webhook') {
  const service = await startService(kind);
  const destination = { name: `Our ${kind}`, kind, url: service.url };
  const { id, secret } = await call(owner, 'save_destination', { workspace, destination });
  return Object.assign(service, { id, secret });
}

export async function rowOf(person, view: string, match: object) {
  return (await person.from(view).select().match(match).single()).data;
}

export async function inboxOf(person) {
  const { data } = await person.from('inbox_messages').select().order('id');
  return data.map(({ content }) => content);
}

/**
 * A workspace's jobs in this process, by a clock that the test sets. Each `checkIn` gives them what
 * the database has for them then.
 */
export function jobsByHand(server: TestServer, team: Team, outside = {}) {
  const runner = server.withSecretKey();
  let jobs: WorkspaceJobs | undefined;
  let leaseId: string | undefined;
  let clockSkew = 0;
  onTestFinished(() => jobs?.stop());

  async function checkIn(time?: string | number, isLean = false) {
    if (time !== undefined) clockSkew = new Date(time).getTime() - Date.now();
    const [lease] = (await call(runner, 'claim_work', { runner: team.workspace })).leases;
    await server.sql(`update private.leases set ends_at = 'infinity' where true`);
    if (lease?.id !== leaseId) {
      jobs?.stop();
      leaseId = lease?.id;
      jobs =
        lease &&
        new WorkspaceJobs(lease, {
          connect: server.withSecretKey,
          startWorker,
          outside: { allowed: ['127.0.0.1'], siteUrl: 'https://wall.example', ...outside },
          log: { info() {}, warn() {} },
        });
    }
    jobs?.follow({ lease, clockSkew, isLean });
    return lease;
  }
  return { checkIn };
}
