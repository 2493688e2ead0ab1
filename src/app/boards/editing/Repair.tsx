import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Problem } from '../../../client/boards/widget-state.ts';
import type { Widget } from '../../../model/board.ts';
import type { Column } from '../../../model/column.ts';
import { Button } from '../../../ui/Button.tsx';
import { Select } from '../../../ui/Select.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { DatasetSelect } from '../../datasets/DatasetSelect.tsx';
import { columnsAtom } from '../../state/live-datasets.ts';
import { useBoard } from '../board-context.ts';
import { RemedyButton } from '../host/Warnings.tsx';
import type { BoardEditor } from './board-editor.ts';
import { KindSelect } from './KindSelect.tsx';
import { replaceColumns, replacementsFor } from './retarget.ts';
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
      return 'lost' in problem && problem.lost ? (
        <ColumnReplacement
          editor={editor}
          widget={widget}
          lost={problem.lost}
          otherwise={openSettings}
        />
      ) : (
        openSettings
      );
    case 'bad-formula':
      return (
        <Button size="sm" asChild>
          <Link href={`/datasets/${widget.dataset_id}`}>Fix the formula</Link>
        </Button>
      );
    case 'bad-lookup':
      return <RemedyButton remedy={{ dataset: widget.dataset_id!, lookup: problem.column }} />;
    case 'bad-metric':
      return problem.metric ? (
        <RemedyButton remedy={{ dataset: widget.dataset_id!, metric: problem.metric }} />
      ) : (
        openSettings
      );
    case 'bad-config':
    case 'no-dates':
      return (
        <Button
          size="sm"
          onClick={() => configureWidget(editor, widget, { config: problem.repair })}
        >
          {problem.cause === 'no-dates' ? 'Show all time' : 'Reset these settings'}
        </Button>
      );
    default:
      return openSettings;
  }
}

interface ColumnReplacementProps {
  editor: BoardEditor;
  widget: Widget;
  lost: Column;
  otherwise: ReactNode;
}

function ColumnReplacement({ editor, widget, lost, otherwise }: ColumnReplacementProps): ReactNode {
  const columns = replacementsFor(lost, useAtomValue(columnsAtom(widget.dataset_id)) ?? []);
  if (columns.length === 0) return otherwise;

  const replaceWith = (id: string): void =>
    configureWidget(editor, widget, {
      config: replaceColumns(widget.config, (used) => (used === lost.id ? id : used)),
    });
  return (
    <Select
      size="sm"
      aria-label={`Use another column in place of “${lost.name}”`}
      placeholder={`Replace “${lost.name}” with…`}
      value={undefined}
      options={columns.map(({ id, name }) => ({ value: id, label: name }))}
      onChange={replaceWith}
    />
  );
}
