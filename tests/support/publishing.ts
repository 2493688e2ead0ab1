import { onTestFinished } from 'vitest';
import { followResults } from '../../src/client/publishing/follow-results.ts';
import { Refusal } from '../../src/sync/errors.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import type { TestServer } from './server.ts';
import { openTab } from './tabs.ts';
import { call, type Team } from './team.ts';

/** A board whose widgets are given by title. Returns its id, and theirs by title. */
export async function createBoardOf(team: Team, widgets: Record<string, object>, more = {}) {
  const ids = Object.fromEntries(Object.keys(widgets).map((title) => [title, crypto.randomUUID()]));
  const { id } = await call(team.owner, 'create_board', {
    workspace: team.workspace,
    name: 'Sales',
    widgets: Object.entries(widgets).map(([title, it]) => ({ id: ids[title], title, ...it })),
    ...more,
  });
  return { board: id as string, ids };
}

/** Follows a link with the real client and no login, until the test ends. */
export function visitLink(server: TestServer, token: string) {
  const transport = supabaseTransport(server.client());
  const messages: unknown[] = [];
  const tab = openTab({
    ...transport,
    listen: (topic, listener) =>
      transport.listen(topic, {
        ...listener,
        onMessage: (event, payload) => (messages.push(payload), listener.onMessage(event, payload)),
      }),
  });
  onTestFinished(() => tab.close());
  const seen: unknown[] = [];
  const widgetsOf = ({ boards }) =>
    Object.fromEntries(
      Object.values(Object.values(boards ?? {})[0]?.widgets ?? {}).map((it) => [it.title, it]),
    );
  const figuresOf = (live) =>
    Object.fromEntries(
      Object.entries(widgetsOf(live)).map(([title, { drawing, problem }]) => [
        title,
        problem ?? drawing.results.main?.totals?.[0],
      ]),
    );

  const results = followResults(tab.client, async (after) => {
    const page = await transport.call('read_share', { token, after });
    if (page.closed) throw new Refusal(404, page.closed);
    return page;
  });
  const live = tab.watch(results, (it) => it.boards && seen.push(figuresOf(it)));
  return {
    messages,
    /** Each set of figures that has been on show. */
    seen,
    status: () => live().status,
    scope: () => Object.values(live().boards ?? {})[0]?.head.scope,
    widgets: () => widgetsOf(live()),
    figures: () => figuresOf(live()),
    isStale: async () => (await tab.client.catchUp(), Object.keys(live().stale).length > 0),
  };
}

/** Has it look as if no runner had checked in for a minute. */
export function ageRunners(server: TestServer) {
  return server.sql(
    `update private.runners set seen_at = now() - interval '1 minute' where true;
     update private.leases set ends_at = now() where true`,
  );
}
