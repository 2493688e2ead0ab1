import { useAtomValue } from 'jotai';
import { useMemo, type ReactNode } from 'react';
import type { Reading } from '../../client/alerts/finding.ts';
import { readAlert } from '../../client/alerts/read-alert.ts';
import type { AlertRule } from '../../model/alert.ts';
import { formatCount, formatDuration } from '../../model/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';

const LISTED = 3;
const NO_KEY =
  'This dataset has no key. When a file or a source replaces its rows, an old row with any cell changed counts as new. Give it a key to prevent that.';

/** Says what the runner would find, by the same code. */
export function WouldFire({ datasetId, rule }: { datasetId: string; rule: AlertRule }): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  // By value, so that typing in another field asks nothing anew.
  const asked = JSON.stringify(rule);
  const live = useMemo(() => {
    const sources = () => client.workspace(workspace).value.entities?.sources.values() ?? [];
    return readAlert(client, datasetId, JSON.parse(asked) as AlertRule, sources);
  }, [workspace, datasetId, asked]);
  const { tone, title, lines } = outlookOf(useAtomValue(atomOf(live)), rule);
  return (
    <div role="status">
      <Notice tone={tone} title={title}>
        {lines.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
      </Notice>
    </div>
  );
}

function outlookOf(
  reading: Reading | undefined,
  { when, above, below, for_seconds: wait }: AlertRule,
): { tone: 'info' | 'warning' | 'error'; title: string; lines: string[] } {
  if (!reading) return { tone: 'info', title: 'Checking…', lines: [] };
  if (reading.problem)
    return { tone: 'error', title: 'It cannot be checked', lines: [reading.problem] };
  if (reading.rows) {
    const { size } = reading.rows.prints;
    const lines = [
      `${formatCount(size, 'row meets', 'rows meet')} the condition already. It fires for any other that is added, or changed to meet it.`,
      ...(reading.rows.isKeyed ? [] : [NO_KEY]),
    ];
    return { tone: 'info', title: 'It would not fire now', lines };
  }

  const all = [...reading.findings.values()];
  const met = all.filter(({ seen }) => seen === 'met');
  const shown = met.length > 0 ? met : all;
  const lines = [
    ...shown.slice(0, LISTED).map(({ text }) => text),
    ...(shown.length > LISTED ? [`And ${shown.length - LISTED} more.`] : []),
    ...(reading.doubt ? [reading.doubt] : []),
  ];
  if (when === 'limit' && (above ?? below) === undefined)
    return { tone: 'info', title: 'Type a limit', lines };
  if (when === 'limit' && above !== undefined && below !== undefined && above < below)
    return {
      tone: 'error',
      title: 'Every value is above the one limit or below the other',
      lines: [],
    };
  if (met.length === 0) return { tone: 'info', title: 'It would not fire now', lines };
  const title = wait ? `It would fire if this lasts ${formatDuration(wait)}` : 'It would fire now';
  return { tone: 'warning', title, lines };
}
