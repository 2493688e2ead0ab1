import type { ReactNode } from 'react';
import { Logo } from '../../ui/Logo.tsx';
import styles from './Pairing.module.css';
import { QrCode } from './QrCode.tsx';
import { useOfflineSince } from './staleness.ts';

export function Pairing({ code }: { code: string }): ReactNode {
  // A code that cannot be renewed may have expired.
  if (useOfflineSince() !== undefined) return <Waiting>Waiting for the server…</Waiting>;

  return (
    <main className={styles.page}>
      <Logo />
      <div className={styles.offer}>
        <div>
          <h1>Put a board on this screen</h1>
          <p className={styles.steps}>
            Open <strong>{location.host}/screens</strong> and enter
          </p>
          <output aria-label="Pairing code" className={styles.code}>
            {code}
          </output>
        </div>
        <div className={styles.scan}>
          <QrCode text={`${location.origin}/screens?pair=${code}`} />
          Or scan with a phone
        </div>
      </div>
      <p className="muted">No password is typed here. The code renews by itself.</p>
    </main>
  );
}

export function Waiting({ children }: { children?: ReactNode }): ReactNode {
  return (
    <main className={styles.waiting}>
      <Logo />
      <p role="status">{children}</p>
    </main>
  );
}
