import { atom, useAtom } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Paging, Source, SourceKind } from '../../model/source.ts';
import { Field } from '../../ui/Field.tsx';
import { Folded } from '../../ui/Folded.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Select, type Option } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextArea } from '../../ui/TextArea.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { RunnerNeeded } from '../sharing/RunnerStatus.tsx';
import { fieldsOf, formOf, kindOf, type LinkForm } from './link-form.ts';
import { previewLink } from './preview-link.ts';
import styles from './sources.module.css';

const KINDS: Option<SourceKind>[] = [
  { value: 'url', label: 'A file' },
  { value: 'sheet', label: 'A Google Sheet' },
  { value: 'api', label: 'A JSON API with pages' },
  { value: 'postgres', label: 'A PostgreSQL query' },
];
const PAGINGS: Option<Paging['by']>[] = [
  { value: 'page', label: 'Page number' },
  { value: 'offset', label: 'Offset' },
  { value: 'cursor', label: 'Cursor' },
  { value: 'link', label: 'Link header' },
];
const EXAMPLES: Record<SourceKind, string> = {
  url: 'https://example.com/sales.csv',
  sheet: 'https://docs.google.com/spreadsheets/d/…',
  api: 'https://example.com/api/orders',
  postgres: 'postgres://user:password@host/database',
};
const AS_TYPED = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

interface LinkRequest {
  url?: string;
  datasetId?: string;
  /** To change its link. */
  source?: Source;
}

export const linkRequestAtom = atom<LinkRequest | undefined>(undefined);

/** Shown while something asks for it through `linkRequestAtom`. */
export function LinkDialog(): ReactNode {
  const [request, setRequest] = useAtom(linkRequestAtom);
  return request && <OpenLinkDialog request={request} onClose={() => setRequest(undefined)} />;
}

function OpenLinkDialog({
  request,
  onClose,
}: {
  request: LinkRequest;
  onClose: () => void;
}): ReactNode {
  const stored = request.source?.link;
  const [form, setForm] = useState(() => formOf(stored, request.url));
  const kind = kindOf(form);
  const change = (patch: Partial<LinkForm>): void => setForm({ ...form, ...patch });
  const text = (key: 'url' | 'headers' | 'serviceAccount' | 'list' | 'query'): object => ({
    ...AS_TYPED,
    value: form[key],
    onChange: ({ target }: { target: { value: string } }) => change({ [key]: target.value }),
  });
  const hasSecrets = stored && (stored.header_names.length > 0 || stored.account);
  const isKept = stored && !form.url.trim() && kind === stored.kind;

  return (
    <FormDialog
      title={stored ? 'Change the link' : 'Link a source'}
      description="The dataset follows it on a schedule, with no browser open."
      submitLabel="Preview"
      onSubmit={(signal) => previewLink(fieldsOf(form), request, signal)}
      onClose={onClose}
    >
      <RunnerNeeded feature="Linked sources" />
      <Field
        label="Address"
        hint={
          stored
            ? `Leave it empty to keep it.${hasSecrets ? ' Another address drops the saved secrets.' : ''}`
            : 'Members see it without any login or query, which nobody can read again.'
        }
      >
        <TextInput
          {...text('url')}
          required={!stored}
          placeholder={stored?.address ?? EXAMPLES[kind]}
        />
      </Field>
      <Field label="It is">
        <Select value={kind} options={KINDS} onChange={(chosen) => change({ kind: chosen })} />
      </Field>
      {kind === 'postgres' && (
        <Field
          label="Query"
          hint="One statement, which is run read-only. Use a login that can only read."
        >
          <TextArea
            {...text('query')}
            required
            rows={4}
            className={styles.code}
            placeholder="select * from orders"
          />
        </Field>
      )}
      {kind === 'api' && (
        <PagingFields paging={form.paging} onChange={(paging) => change({ paging })} />
      )}
      {kind === 'api' && (
        <Field label="The rows are at" hint="Only if an answer has several lists.">
          <TextInput {...text('list')} placeholder="data.items" />
        </Field>
      )}
      {(kind === 'url' || kind === 'api') && (
        <Folded title="Headers" startsOpen={Boolean(hasSecrets)}>
          <Field
            label="One on each line"
            hint={
              isKept && hasSecrets
                ? `Saved: ${stored.header_names.join(', ')}. Any typed here take their place.`
                : 'Once they are saved, nobody can read their values again.'
            }
          >
            <TextArea
              {...text('headers')}
              rows={2}
              className={styles.code}
              placeholder="Authorization: Bearer …"
            />
          </Field>
        </Folded>
      )}
      {kind === 'sheet' && (
        <Folded title="The sheet is private" startsOpen={Boolean(hasSecrets)}>
          <Field
            label="A service account’s JSON key"
            hint={
              isKept && hasSecrets
                ? `Saved: ${stored.account}.`
                : 'Share the sheet with the account’s address. Once the key is saved, nobody can read it again.'
            }
          >
            <TextArea {...text('serviceAccount')} rows={3} className={styles.code} />
          </Field>
        </Folded>
      )}
    </FormDialog>
  );
}

function PagingFields({
  paging,
  onChange,
}: {
  paging: Paging;
  onChange: (paging: Paging) => void;
}): ReactNode {
  const { by, parameter = '', cursor = '' } = paging;
  return (
    <Row even align="start">
      <Field label="Paged by">
        <Select
          value={by}
          options={PAGINGS}
          onChange={(chosen) => onChange({ ...paging, by: chosen })}
        />
      </Field>
      {by !== 'link' && (
        <Field label="Parameter">
          <TextInput
            {...AS_TYPED}
            value={parameter}
            placeholder={by}
            onChange={({ target }) => onChange({ ...paging, parameter: target.value })}
          />
        </Field>
      )}
      {by === 'cursor' && (
        <Field label="The next is at">
          <TextInput
            {...AS_TYPED}
            required
            value={cursor}
            placeholder="meta.next"
            onChange={({ target }) => onChange({ ...paging, cursor: target.value })}
          />
        </Field>
      )}
    </Row>
  );
}
