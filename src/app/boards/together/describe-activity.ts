import type { Activity, Verb } from '../../../model/board.ts';

const verbs = new Intl.ListFormat('en');

const WORDS: Record<Verb, string> = {
  created: 'created',
  added: 'added',
  renamed: 'renamed',
  moved: 'moved',
  resized: 'resized',
  configured: 'edited',
  filtered: 'set the default filters of',
  deleted: 'deleted',
  restored: 'restored',
};

/** "renamed and moved “Revenue”". Setting up a new widget counts as part of adding it. */
export function describeActivity(entry: Pick<Activity, 'verbs' | 'widget_id' | 'subject'>): string {
  const done = entry.verbs.includes('added') ? (['added'] as const) : entry.verbs;
  const widget = entry.subject ? `“${entry.subject}”` : 'a widget';
  return `${verbs.format(done.map((verb) => WORDS[verb] ?? verb))} ${entry.widget_id ? widget : 'the board'}`;
}
