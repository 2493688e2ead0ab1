import { atom } from 'jotai';
import { navigate } from 'wouter/use-browser-location';
import type { Workspace } from '../../model/workspace.ts';
import { backoffMs } from '../../sync/backoff.ts';
import { withRetries } from '../../sync/retry.ts';
import { showToast } from '../../ui/toast.ts';
import { supabase, transport } from '../live/backend.ts';
import { calendarAtom } from '../live/calendar.ts';
import { connectionAtom } from '../live/connection.ts';
import { onAccessChanged } from '../live/doubts.ts';
import { userIdAtom } from '../live/session.ts';
import { store } from '../live/store.ts';
import { renewOrForgetLogin } from './sign-out.ts';
import { liveWorkspaceAtom, workspaceAtom, workspaceIdAtom } from './workspace-atoms.ts';

interface Permissions {
  is_administrator: boolean;
  may_create_workspaces: boolean;
  anyone_creates_workspaces: boolean;
}

export interface Account extends Permissions {
  workspaces: Workspace[];
}

/** What the signed-in person can reach. Absent until loaded. */
export const accountAtom = atom<Account | undefined>(undefined);

/** Either may mean that the person has lost access, to the workspace or to everything. */
const isCutOffAtom = atom(
  (get) => get(liveWorkspaceAtom)?.status === 'gone' || get(connectionAtom).status === 'offline',
);

const lastWorkspaceKey = (): string => `tallywall-workspace-${store.get(userIdAtom)}`;

/** Keeps the account, the open workspace and its calendar in step with who is signed in. */
export function followAccount(): void {
  store.sub(userIdAtom, () => {
    store.set(accountAtom, undefined);
    store.set(workspaceIdAtom, '');
    void refreshAccount();
  });
  store.sub(isCutOffAtom, () => void refreshAccount());
  store.sub(workspaceAtom, adoptCalendar);
  onAccessChanged(() => void refreshAccount());
  void refreshAccount();
}

function adoptCalendar(): void {
  const workspace = store.get(workspaceAtom);
  if (!workspace) return;
  const { time_zone: timeZone, week_start: weekStart } = workspace;
  store.set(calendarAtom, (old) =>
    old.timeZone === timeZone && old.weekStart === weekStart ? old : { timeZone, weekStart },
  );
}

let latestRefresh: Promise<void> = Promise.resolve();

/** One at a time, so that an old answer never overwrites a newer one. */
export function refreshAccount(): Promise<void> {
  latestRefresh = latestRefresh.then(async () => {
    for (let failures = 0; !(await tryRefresh()); failures++) {
      await new Promise((resolve) => setTimeout(resolve, backoffMs(failures)));
    }
  });
  return latestRefresh;
}

async function tryRefresh(): Promise<boolean> {
  const userId = store.get(userIdAtom);
  if (!userId) return true;
  const [permissions, { data: workspaces, status }] = await Promise.all([
    transport.call<Permissions>('read_account').catch(() => undefined),
    supabase.from('workspaces').select<'*', Workspace>().order('created_at'),
  ]);
  if (status === 401) await renewOrForgetLogin();
  if (!permissions || !workspaces || userId !== store.get(userIdAtom)) return false;
  adoptAccount({ ...permissions, workspaces });
  return true;
}

function adoptAccount(account: Account): void {
  const openId = store.get(workspaceIdAtom);
  const wasOpen = store.get(accountAtom)?.workspaces.find(({ id }) => id === openId);
  store.set(accountAtom, account);
  if (account.workspaces.some(({ id }) => id === openId)) return;

  if (wasOpen) {
    showToast(`“${wasOpen.name}” is no longer one of your workspaces.`);
    navigate('/', { replace: true });
  }
  const lastId = localStorage.getItem(lastWorkspaceKey());
  const next = account.workspaces.find(({ id }) => id === lastId) ?? account.workspaces[0];
  store.set(workspaceIdAtom, next?.id ?? '');
}

function openWorkspace(id: string): void {
  localStorage.setItem(lastWorkspaceKey(), id);
  store.set(workspaceIdAtom, id);
}

export function switchWorkspace(id: string, { replace = false } = {}): void {
  navigate('/', { replace });
  openWorkspace(id);
}

/** Opens the workspace that holds a board or dataset, if the person can see one with this id. */
export async function openWorkspaceOf(
  view: string,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  const find = (): Promise<{ id: string; workspace_id: string }[]> =>
    transport.select({ view, column: 'id', value: id });
  const [found] = await withRetries(find, signal).catch(() => []);
  if (found && !signal.aborted) openWorkspace(found.workspace_id);
}

export function browserTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
