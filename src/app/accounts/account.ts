import { atom } from 'jotai';
import pLimit from 'p-limit';
import { navigate } from 'wouter/use-browser-location';
import type { Permissions, Workspace } from '../../model/workspace.ts';
import { presentZoneName } from '../../model/zone-names.ts';
import { isLoginRefused } from '../../sync/errors.ts';
import { withRetries } from '../../sync/retry.ts';
import { showToast } from '../../ui/toast.ts';
import { supabase } from '../backend/supabase.ts';
import { connectionAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { userAtom, userIdAtom } from '../state/session.ts';
import { store } from '../state/store.ts';
import { withNext } from './entry/next-page.ts';
import { isCompanyProvider } from './identities/offered-ways.ts';
import { renewOrForgetLogin } from './sign-out.ts';
import { liveWorkspaceAtom, workspaceAtom, workspaceIdAtom } from './workspace-atoms.ts';

export interface Account extends Permissions {
  workspaces: Workspace[];
}

/** What the signed-in person can reach. Absent until loaded. */
export const accountAtom = atom<Account | undefined>(undefined);

/** Either may mean that the person has lost access, to the workspace or to everything. */
const isCutOffAtom = atom(
  (get) => get(liveWorkspaceAtom)?.status === 'gone' || get(connectionAtom).status === 'offline',
);

/** The workspace that the person was last sent to set up a second factor for. */
let awaitedId: string | undefined;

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
  client.events.on('access', () => void refreshAccount());
  supabase.auth.onAuthStateChange((event) => {
    // Auth's own callbacks must not call it.
    if (event === 'MFA_CHALLENGE_VERIFIED') setTimeout(() => void adoptPassedFactor());
  });
  void refreshAccount();
}

/** supabase-js does not give the socket this token, and the old one now joins nothing. */
async function adoptPassedFactor(): Promise<void> {
  await supabase.realtime.setAuth();
  client.events.emit('access');
  client.events.emit('resume');
}

function adoptCalendar(): void {
  const workspace = store.get(workspaceAtom);
  if (!workspace) return;
  client.setCalendar({
    timeZone: workspace.time_zone,
    weekStart: workspace.week_start,
    fiscalYearStart: workspace.fiscal_year_start,
    workingDays: workspace.working_days,
    holidays: workspace.holidays,
    locale: workspace.locale,
  });
}

const oneAtATime = pLimit(1);

/** One at a time, so that an old answer never overwrites a newer one. */
export function refreshAccount(): Promise<void> {
  return oneAtATime(() => withRetries(loadAccount, { patienceMs: Infinity, mayPass: () => true }));
}

async function fetchAccount(): Promise<[Permissions, Workspace[]]> {
  const once = { patienceMs: 0 };
  if (store.get(userAtom)?.identities?.some(({ provider }) => isCompanyProvider(provider))) {
    await client.request('join_by_domain', {}, once);
  }
  return Promise.all([
    client.request('read_account', {}, once),
    client.select('workspaces', {}, once),
  ]);
}

async function loadAccount(): Promise<void> {
  const userId = store.get(userIdAtom);
  if (!userId) return;
  const [permissions, workspaces] = await fetchAccount().catch(async (error: unknown) => {
    if (isLoginRefused(error)) await renewOrForgetLogin();
    throw error;
  });
  if (userId !== store.get(userIdAtom)) return;
  const byAge = workspaces.toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  adoptAccount({ ...permissions, workspaces: byAge });
}

function adoptAccount(account: Account): void {
  const openId = store.get(workspaceIdAtom);
  const wasOpen = store.get(accountAtom)?.workspaces.find(({ id }) => id === openId);
  store.set(accountAtom, account);
  if (
    location.pathname === '/second-factor' &&
    account.workspaces.some(({ id }) => id === awaitedId)
  ) {
    openWorkspace(awaitedId!);
    return;
  }
  if (account.workspaces.some(({ id }) => id === openId)) return;

  if (isLocked(openId)) {
    askForFactor(openId, location.pathname + location.search + location.hash, true);
  } else if (wasOpen) {
    showToast(`“${wasOpen.name}” is no longer one of your workspaces.`);
    navigate('/', { replace: true });
  }
  // This tab's own after a reload. A new tab opens the one that was last chosen in any.
  const [next = account.workspaces[0]] = [sessionStorage, localStorage].flatMap((storage) =>
    account.workspaces.filter(({ id }) => id === storage.getItem(lastWorkspaceKey())),
  );
  showWorkspace(next?.id ?? '');
}

function isLocked(id: string): boolean {
  return store.get(accountAtom)?.locked_workspaces.some((it) => it.id === id) ?? false;
}

function askForFactor(workspaceId: string, next: string, replace: boolean): void {
  awaitedId = workspaceId;
  navigate(withNext('/second-factor', next), { replace });
}

function showWorkspace(id: string): void {
  sessionStorage.setItem(lastWorkspaceKey(), id);
  store.set(workspaceIdAtom, id);
}

function openWorkspace(id: string): void {
  localStorage.setItem(lastWorkspaceKey(), id);
  showWorkspace(id);
}

export function switchWorkspace(id: string, { replace = false } = {}): void {
  if (isLocked(id)) {
    askForFactor(id, '/', replace);
    return;
  }
  navigate('/', { replace });
  openWorkspace(id);
}

/** Opens the workspace that holds a board or dataset, if the person can see one with this id. */
export async function openWorkspaceOf(
  view: 'boards' | 'datasets',
  id: string,
  signal: AbortSignal,
): Promise<void> {
  const [found] = await client.select(view, { id }, { signal }).catch(() => []);
  if (found && !signal.aborted) openWorkspace(found.workspace_id);
}

export function browserTimeZone(): string {
  return presentZoneName(new Intl.DateTimeFormat().resolvedOptions().timeZone);
}
