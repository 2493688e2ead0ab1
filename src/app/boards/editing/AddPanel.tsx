import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { datasetsOf } from '../../../client/boards/narrowing.ts';
import { Field } from '../../../ui/Field.tsx';
import { SidePanel } from '../../../ui/SidePanel.tsx';
import { Spinner } from '../../../ui/Spinner.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { WIDGET_ICONS } from '../../../widgets/icons.ts';
import { SPECS, WIDGET_KINDS, type WidgetKind } from '../../../widgets/specs.ts';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { DatasetSelect } from '../../datasets/DatasetSelect.tsx';
import { useBoard } from '../board-context.ts';
import styles from './AddPanel.module.css';
import type { BoardEditor } from './board-editor.ts';
import { addWidget } from './widget-edits.ts';

/** The gallery of kinds. A chosen widget appears at once, with its settings open beside it. */
export function AddPanel({ editor }: { editor: BoardEditor }): ReactNode {
  const { openPanel } = useBoard();
  const datasets = useAtomValue(datasetsAtom);
  const [chosenId, setChosenId] = useState<string>();
  const [adding, setAdding] = useState<WidgetKind>();
  const datasetId = [chosenId, ...datasetsOf(editor.widgets), ...datasets.keys()].find(
    (id) => id && datasets.has(id),
  );

  async function add(kind: WidgetKind): Promise<void> {
    if (adding) return;
    setAdding(kind);
    try {
      openPanel({ kind: 'widget', id: await addWidget(editor, kind, datasetId ?? null) });
    } catch (error) {
      showErrorToast(error);
      setAdding(undefined);
    }
  }

  return (
    <SidePanel title="Add a widget" onClose={() => openPanel(undefined)}>
      <Stack gap={4}>
        <Field label="Dataset" hint={!datasetId && 'Drop a spreadsheet on this page to get one.'}>
          <DatasetSelect value={datasetId} onChange={setChosenId} />
        </Field>
        <div className={styles.kinds}>
          {WIDGET_KINDS.map((kind) => {
            const { label, description, needs } = SPECS[kind];
            const Icon = WIDGET_ICONS[kind];
            return (
              <button
                key={kind}
                type="button"
                className={styles.kind}
                disabled={needs === 'dataset' && !datasetId}
                onClick={() => void add(kind)}
              >
                <span className={styles.icon}>
                  {adding === kind ? <Spinner /> : <Icon aria-hidden />}
                </span>
                <strong>{label}</strong> <span className={styles.description}>{description}</span>
              </button>
            );
          })}
        </div>
      </Stack>
    </SidePanel>
  );
}
