// One look at an alert, with no I/O: from its state and a reading to its next state and its news.
import type { Finding, Reading, Seen } from '../../client/alerts/finding.ts';
import type { Alert, AlertEventType, AlertRule, AlertStatus, Silence } from '../../model/alert.ts';
import { MINUTE } from '../../model/zone.ts';
import { silenceOf } from './silence.ts';
import { advance, countsAt, freshSubject, isForgettable, type Subject } from './subject.ts';

/** The subject that stands for the alert's own health. No group's key or part's name is this. */
const HEALTH = '\n';
/** Someone may be halfway through changing a column. */
const BROKEN_GRACE_MS = MINUTE;
const NAMED_IN_SUMMARY = 3;
/** Under a busy feed, messages of arrivals grow apart from the first of these to the second. */
const ARRIVAL_GAP_MS = { least: 2000, most: 5 * MINUTE };
export const LISTED = 10;

export interface Arrivals {
  count: number;
  /** The first few. */
  findings: Finding[];
}

export interface AlertState {
  /** Only those that a fresh one could not stand in for. */
  subjects: [key: string, subject: Subject][];
  /** The last restore that has been allowed for. */
  restoredAt?: string;
  /** Rows that have arrived, of which nobody has been told. */
  arrivals?: Arrivals;
  /** That of the rows' prints. */
  basis?: string;
  toldAt?: number;
  gapMs?: number;
}

export interface News {
  type: AlertEventType;
  findings: Finding[];
  /** Of which `findings` may be only the first. */
  count: number;
}

export interface Look {
  reading: Reading;
  now: number;
  timeZone: string;
  /** Set while the rows are as a restore left them. */
  restoredAt?: string;
  arrivals?: Arrivals;
}

export interface Check {
  state: AlertState;
  status: AlertStatus;
  summary: string | null;
  /** What has happened, for the history, and what people are to be told now. */
  events: (News & { silence?: Silence })[];
  news: News[];
  /** When time alone calls for another look. */
  dueAt: number;
}

/** Whether this is the first look since a restore, which is no news. */
export function followsRestore(state: AlertState | null, restoredAt: string | undefined): boolean {
  return state !== null && restoredAt !== undefined && restoredAt !== state.restoredAt;
}

/** `before` is null for an alert that has never been checked. */
export function check(
  alert: Pick<Alert, 'rule' | 'snoozed_until'>,
  before: AlertState | null,
  { reading, now, timeZone, restoredAt, arrivals }: Look,
): Check {
  const { rule } = alert;
  const isRestored = followsRestore(before, restoredAt);
  const silence = silenceOf(alert, now, timeZone);
  const subjects = new Map(before?.subjects);
  const happened: [AlertEventType, Finding][] = [];
  const toTell: [AlertEventType, Finding][] = [];
  let dueAt = Infinity;

  for (const [key, finding] of findingsFor(subjects, reading)) {
    if (finding.seen === 'ok' && !subjects.has(key)) continue;
    const last = subjects.get(key) ?? freshSubject(finding.label);
    const waitMs = key === HEALTH ? BROKEN_GRACE_MS : (rule.for_seconds ?? 0) * 1000;
    let subject = advance(last, finding.seen, now, waitMs);
    if (isRestored && finding.seen !== last.seen) {
      subject = { ...subject, state: finding.seen, told: finding.seen, changedAt: now };
    }
    const type = typeOf(key, subject.state);
    const isRearming = rule.when === 'reached' && key !== HEALTH && subject.state !== 'met';
    if (subject.state !== last.state && !isRearming) happened.push([type, finding]);

    if (subject.state !== subject.told) {
      if (isRearming || !isWorthTelling(subject, rule)) subject = { ...subject, told: 'ok' };
      else if (silence) dueAt = Math.min(dueAt, silence.until);
      // What is seen may have moved on from the state during a silence, and then it is told next.
      else if (subject.seen === subject.state) {
        subject = { ...subject, told: subject.state };
        toTell.push([type, finding]);
      }
    }
    subjects.set(key, subject);
    dueAt = Math.min(dueAt, countsAt(subject, waitMs));
  }

  const state: AlertState = { ...before, subjects: [...subjects] };
  if (restoredAt) state.restoredAt = restoredAt;
  if (reading.rows) state.basis = reading.rows.basis;
  const events: Check['events'] = byType(happened);
  const news = byType(toTell);
  if (arrivals) {
    events.push({ type: 'alert.fired', ...arrivals });
    state.arrivals = {
      count: arrivals.count + (state.arrivals?.count ?? 0),
      findings: [...(state.arrivals?.findings ?? []), ...arrivals.findings].slice(0, LISTED),
    };
  }
  if (state.arrivals) {
    const tellAt = silence?.until ?? (state.toldAt ?? 0) + (state.gapMs ?? 0);
    if (tellAt > now) dueAt = Math.min(dueAt, tellAt);
    else news.push(takeArrivals(state, now));
  }

  const why = isRestored ? 'restored' : silence?.why;
  return {
    state,
    ...statusOf(subjects, reading),
    events: events.map((it) => ({ ...it, silence: why })),
    news,
    dueAt,
  };
}

/** A state without what no longer matters. That alone is not worth a write. */
export function pruned(state: AlertState, now: number): AlertState {
  return { ...state, subjects: state.subjects.filter(([, it]) => !isForgettable(it, now)) };
}

/** While an alert is broken its other subjects stay as they were. */
function findingsFor(subjects: Map<string, Subject>, reading: Reading): Map<string, Finding> {
  if (reading.problem)
    return new Map([[HEALTH, { seen: 'met', label: '', text: reading.problem }]]);
  const gone = [...subjects].map(([key, { label }]): [string, Finding] => {
    const text =
      key === HEALTH
        ? 'It can be checked again.'
        : `${label || 'It'} no longer meets the condition.`;
    return [key, { seen: 'ok', label, text }];
  });
  return new Map([...gone, ...reading.findings]);
}

function typeOf(key: string, state: Seen): AlertEventType {
  if (key === HEALTH) return state === 'met' ? 'alert.broken' : 'alert.mended';
  if (state === 'met') return 'alert.fired';
  return state === 'ok' ? 'alert.recovered' : 'alert.no_data';
}

function isWorthTelling({ state, told }: Subject, rule: AlertRule): boolean {
  return state !== 'empty' || told === 'met' || (rule.tells_no_data ?? rule.below !== undefined);
}

function byType(changes: [AlertEventType, Finding][]): News[] {
  return [...new Set(changes.map(([type]) => type))].map((type) => {
    const findings = changes.filter(([its]) => its === type).map(([, finding]) => finding);
    return { type, findings: findings.slice(0, LISTED), count: findings.length };
  });
}

function takeArrivals(state: AlertState, now: number): News {
  const { arrivals, toldAt = 0, gapMs = 0 } = state;
  const isBusy = now - toldAt < 2 * gapMs;
  state.gapMs = isBusy ? Math.min(2 * gapMs, ARRIVAL_GAP_MS.most) : ARRIVAL_GAP_MS.least;
  state.toldAt = now;
  delete state.arrivals;
  return { type: 'alert.fired', ...arrivals! };
}

/** The worst that holds of any subject, and which groups that is. */
function statusOf(
  subjects: Map<string, Subject>,
  reading: Reading,
): Pick<Check, 'status' | 'summary'> {
  if (reading.problem) return { status: 'broken', summary: reading.problem };
  const tests: [AlertStatus, (subject: Subject) => boolean][] = [
    ['firing', ({ state, seen }) => state === 'met' && seen !== 'empty'],
    ['waiting', ({ seen }) => seen === 'met'],
    ['no-data', ({ seen }) => seen === 'empty'],
  ];
  for (const [status, test] of tests) {
    const labels = [...subjects]
      .filter(([key, it]) => key !== HEALTH && test(it))
      .map(([, it]) => it.label);
    if (labels.length === 0) continue;
    const more = labels.length - NAMED_IN_SUMMARY;
    const named = labels.slice(0, NAMED_IN_SUMMARY).join(', ');
    return { status, summary: (more > 0 ? `${named} and ${more} more` : named) || null };
  }
  return { status: 'ok', summary: null };
}
