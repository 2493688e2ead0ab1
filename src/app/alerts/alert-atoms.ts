import { atom } from 'jotai';
import type { Alert, AlertStatus } from '../../model/alert.ts';
import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

const WORST_FIRST: AlertStatus[] = ['firing', 'broken', 'waiting', 'no-data', 'new', 'ok'];

const storedAtom = workspaceViewAtom('alerts');

export const alertsAtom = atom((get): Alert[] =>
  [...get(storedAtom).values()].sort((a, b) => a.name.localeCompare(b.name)),
);

export function worstOf(alerts: Alert[]): Alert | undefined {
  return alerts.toSorted(
    (a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status),
  )[0];
}
