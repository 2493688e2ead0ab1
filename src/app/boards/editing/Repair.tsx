import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Problem } from '../../../client/boards/widget-state.ts';
import type { Widget } from '../../../model/board.ts';
import { Button } from '../../../ui/Button.tsx';
import { Select } from '../../../ui/Select.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { columnsUsedBy } from '../../../widgets/read-widget.ts';
import { columnsAtom } from '../../state/atoms.ts';
import { useBoard } from '../board-context.ts';
import type { BoardEditor } from './board-editor.ts';
import { DatasetSelect } from './DatasetSelect.tsx';
import { KindSelect } from './KindSelect.tsx';
import { replaceColumns } from './retarget.ts';
import { changeDataset, configureWidget } from './widget-edits.ts';

/** The shortest way out of a widget's problem, offered in its own frame. */
export function Repair({ widget, problem }: { widget: Widget; problem: Problem }): ReactNode {
  const { editor, openPanel } = useBoard();
  if (problem.cause === 'newer-version') {
    return (
      <Button size="sm" onClick={() => location.reload()}>
        Reload
      </Button>
    );
  }
  if (!editor) return <span className="muted">An editor can repair it.</span>;

  const openSettings = (
    <Button size="sm" onClick={() => openPanel({ kind: 'widget', id: widget.id })}>
      {problem.cause === 'no-image' ? 'Choose an image' : 'Open settings'}
    </Button>
  );
  switch (problem.cause) {
    case 'unknown-kind':
      return <KindSelect size="sm" aria-label="Show it as" editor={editor} widget={widget} />;
    case 'no-dataset':
      return (
        <DatasetSelect
          size="sm"
          aria-label="Use another dataset"
          value={null}
          onChange={(id) => void changeDataset(editor, widget.id, id).catch(showErrorToast)}
        />
      );
    case 'missing-column':
      return <ColumnReplacement editor={editor} widget={widget} otherwise={openSettings} />;
    case 'bad-formula':
      return (
        <Button size="sm" asChild>
          <Link href={`/datasets/${widget.dataset_id}`}>Fix the formula</Link>
        </Button>
      );
    case 'bad-config':
      return (
        <Button
          size="sm"
          onClick={() => configureWidget(editor, widget, { config: problem.repair })}
        >
          Reset these settings
        </Button>
      );
    default:
      return openSettings;
  }
}

interface ColumnReplacementProps {
  editor: BoardEditor;
  widget: Widget;
  otherwise: ReactNode;
}

function ColumnReplacement({ editor, widget, otherwise }: ColumnReplacementProps): ReactNode {
  const columns = useAtomValue(columnsAtom(widget.dataset_id)) ?? [];
  const missing = columnsUsedBy(widget).find((used) => !columns.some(({ id }) => id === used));
  if (!missing) return otherwise;

  const replaceWith = (id: string): void =>
    configureWidget(editor, widget, {
      config: replaceColumns(widget.config, new Map([[missing, id]])),
    });
  return (
    <Select
      size="sm"
      aria-label="Use another column"
      placeholder="Use another column…"
      value={undefined}
      options={columns.map(({ id, name }) => ({ value: id, label: name }))}
      onChange={replaceWith}
    />
  );
}
