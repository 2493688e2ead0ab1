import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { showToast } from '../../ui/toast.ts';
import { useSubmission } from '../../ui/use-submission.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { pairScreen } from './screen-actions.ts';
import styles from './Screens.module.css';

const WALL_ADDRESS = `${location.origin}/wall`;
const isOnlyThisMachine = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

export function PairForm(): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  const [search, setSearch] = useSearchParams();
  const [code, setCode] = useState(search.get('pair') ?? '');
  const [name, setName] = useState('');
  const { isBusy, error, submit } = useSubmission();

  async function pair(signal: AbortSignal): Promise<void> {
    await pairScreen(workspace, code, name, signal);
    showToast('The screen is paired');
    setCode('');
    setName('');
    if (search.has('pair')) setSearch({}, { replace: true });
  }

  return (
    <form
      className={styles.pairing}
      onSubmit={(event) => {
        event.preventDefault();
        submit(pair);
      }}
    >
      <div className={styles.steps}>
        <h2>Add a screen</h2>
        <p className="muted">
          On the TV, open{' '}
          <a href={WALL_ADDRESS} target="_blank" rel="noreferrer">
            {WALL_ADDRESS}
          </a>
          <CopyButton text={WALL_ADDRESS} label="Copy the address" size="sm" iconOnly /> and enter
          the code that it shows.
        </p>
        {isOnlyThisMachine && (
          <p className={styles.aside}>
            That address works only on this computer. Start the server with <code>--host</code> and
            it prints one for your network.
          </p>
        )}
      </div>
      <div className={styles.fields}>
        <Field label="Pairing code">
          <TextInput
            required
            className={styles.code}
            autoComplete="off"
            autoCapitalize="characters"
            spellCheck={false}
            maxLength={12}
            value={code}
            onChange={(event) => setCode(event.target.value)}
          />
        </Field>
        <Field label="Name (optional)">
          <TextInput
            placeholder="Reception"
            maxLength={120}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        <Button type="submit" variant="primary" busy={isBusy}>
          Pair screen
        </Button>
      </div>
      {error && (
        <Notice tone="error" className={styles.problem}>
          {error}
        </Notice>
      )}
    </form>
  );
}
