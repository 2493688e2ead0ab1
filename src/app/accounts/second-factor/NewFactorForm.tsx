import { useState, type ReactNode } from 'react';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { showToast } from '../../../ui/toast.ts';
import { Form, InputField, type Entered } from '../Form.tsx';
import { FactorFields } from './FactorFields.tsx';
import { beginFactor, passFactor, type NewFactor } from './factors.ts';
import styles from './NewFactorForm.module.css';

interface NewFactorFormProps {
  isSpare?: boolean;
  onAdded?: () => void;
}

export function NewFactorForm({ isSpare, onAdded }: NewFactorFormProps): ReactNode {
  const [factor, setFactor] = useState<NewFactor>();

  async function begin(entered: Entered, signal: AbortSignal): Promise<void> {
    setFactor(await beginFactor(entered('name').trim(), signal));
  }

  async function finish(entered: Entered, signal: AbortSignal): Promise<void> {
    await passFactor(entered, signal);
    showToast(isSpare ? 'The spare is ready.' : 'Signing in now takes a code from the app.');
    onAdded?.();
  }

  if (!factor) {
    return (
      <Form key="name" submitLabel="Show the QR code" onSubmit={begin}>
        <InputField
          label="Device"
          name="name"
          autoComplete="off"
          maxLength={100}
          defaultValue={isSpare ? 'Spare' : 'Phone'}
          hint="A name for wherever your authenticator app is."
        />
      </Form>
    );
  }
  const { qr_code, secret } = factor.totp;
  return (
    <Form key="code" submitLabel="Turn on" onSubmit={finish}>
      <p className="muted">Scan this with your authenticator app, or type the key into it.</p>
      <img className={styles.qr} src={qr_code} alt="QR code" />
      <div className={styles.key}>
        <code>{secret.replaceAll(/.{4}(?=.)/g, '$& ')}</code>
        <CopyButton iconOnly text={secret} label="Copy the key" />
      </div>
      <FactorFields factors={[factor]} />
    </Form>
  );
}
