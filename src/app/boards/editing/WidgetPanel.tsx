import { useAtomValue } from 'jotai';
import { Copy, Trash2 } from 'lucide-react';
import { Suspense, useState, type ReactNode } from 'react';
import { widgetTitle } from '../../../client/boards/widget-title.ts';
import { MAX_TITLE_LENGTH, type Widget } from '../../../model/board.ts';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import { Field, FieldGroup } from '../../../ui/Field.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { SidePanel } from '../../../ui/SidePanel.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { useDraft } from '../../../ui/use-draft.ts';
import { Section } from '../../../widgets/controls/Section.tsx';
import { WidgetEditor } from '../../../widgets/editors.ts';
import { readWidget } from '../../../widgets/read-widget.ts';
import { DatasetSelect } from '../../datasets/DatasetSelect.tsx';
import { listedColumnsAtom, listedMetricsAtom } from '../../datasets/listed.ts';
import { valueLoader } from '../../datasets/value-loader.ts';
import { ImagePicker } from '../../files/ImagePicker.tsx';
import { CrashPage } from '../../shell/ProblemPages.tsx';
import { calendarAtom } from '../../state/atoms.ts';
import { columnsAtom } from '../../state/live-datasets.ts';
import { useBoard } from '../board-context.ts';
import { AlsoEditing } from '../together/WhoIsEditing.tsx';
import type { BoardEditor } from './board-editor.ts';
import { KindSelect } from './KindSelect.tsx';
import { PlaceFields } from './PlaceFields.tsx';
import { SaveAsMetric } from './SaveAsMetric.tsx';
import { changeDataset, configureWidget, deleteWidget, duplicateWidget } from './widget-edits.ts';

interface WidgetPanelProps {
  editor: BoardEditor;
  widget: Widget;
}

/** A widget's settings. Each takes effect as it is chosen, on the board beside the panel. */
export function WidgetPanel({ editor, widget }: WidgetPanelProps): ReactNode {
  const { boardId, openPanel } = useBoard();
  const { id, dataset_id: datasetId } = widget;
  const loaded = useAtomValue(columnsAtom(datasetId));
  const listed = useAtomValue(listedColumnsAtom(datasetId));
  const columns = loaded === undefined ? listed : loaded;
  const calendar = useAtomValue(calendarAtom);
  const metrics = useAtomValue(listedMetricsAtom(datasetId));
  const [savedPlace, setSavedPlace] = useState<number>();
  const read = readWidget(widget, columns ?? undefined, metrics).widget;
  const needs = read?.spec.needs;
  const title = useDraft(widget.title.trim() && widgetTitle(widget, columns, metrics), (text) =>
    editor.patch(id, { title: text }),
  );

  return (
    <SidePanel
      title="Widget settings"
      onClose={() => openPanel(undefined)}
      actions={
        <>
          <IconButton
            icon={Copy}
            size="sm"
            label="Duplicate widget"
            onClick={() => openPanel({ kind: 'widget', id: duplicateWidget(editor, widget) })}
          />
          <IconButton
            icon={Trash2}
            size="sm"
            label="Delete widget"
            onClick={() => deleteWidget(editor, widget)}
          />
        </>
      }
    >
      <Section title={read?.spec.label ?? 'Widget'}>
        <AlsoEditing boardId={boardId} widgetId={id} />
        <Field label="Title">
          <TextInput
            maxLength={MAX_TITLE_LENGTH}
            placeholder={
              datasetId ? widgetTitle({ ...widget, title: '' }, columns, metrics) : 'No title'
            }
            {...title}
          />
        </Field>
        {(!needs || needs === 'dataset') && (
          <Row even align="start">
            <Field label="Show as">
              <KindSelect editor={editor} widget={widget} />
            </Field>
            {needs && (
              <Field label="Dataset">
                <DatasetSelect
                  value={datasetId}
                  onChange={(next) => void changeDataset(editor, id, next).catch(showErrorToast)}
                />
              </Field>
            )}
          </Row>
        )}
        {needs === 'image' && (
          <FieldGroup label="Picture">
            <ImagePicker
              value={widget.file_id}
              onChange={(fileId) => configureWidget(editor, widget, { file_id: fileId })}
            />
          </FieldGroup>
        )}
      </Section>
      {read && (columns || needs !== 'dataset') && (
        <ErrorBoundary
          resetKey={widget.config}
          fallback={(message) => <CrashPage message={message} />}
        >
          <Suspense fallback={<Skeleton height={240} />}>
            <WidgetEditor
              key={`${read.kind} ${datasetId}`}
              kind={read.kind}
              config={read.config}
              columns={columns ?? []}
              calendar={calendar}
              loadValues={datasetId ? valueLoader(datasetId) : undefined}
              metrics={metrics}
              inherited={read.inherited}
              onSaveMetric={setSavedPlace}
              onChange={(config, typing) =>
                typing ? editor.type(id, typing) : configureWidget(editor, widget, { config })
              }
            />
          </Suspense>
        </ErrorBoundary>
      )}
      {savedPlace !== undefined && datasetId && (
        <SaveAsMetric
          editor={editor}
          widget={widget}
          datasetId={datasetId}
          place={savedPlace}
          onClose={() => setSavedPlace(undefined)}
        />
      )}
      <PlaceFields editor={editor} widgetId={id} />
    </SidePanel>
  );
}
