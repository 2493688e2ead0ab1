import { useAtom } from 'jotai';
import type { ReactNode } from 'react';
import { Logo } from '../../../ui/Logo.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { PageTitle } from '../../../ui/PageTitle.tsx';
import { signInReasonAtom } from '../sign-out.ts';
import styles from './EntryPage.module.css';

interface EntryPageProps {
  title: string;
  description?: ReactNode;
  /** Below the card: the other ways to go. */
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** The frame of every page that is shown outside a workspace. */
export function EntryPage(props: EntryPageProps): ReactNode {
  const { title, description, footer, wide, children } = props;
  const [reason, setReason] = useAtom(signInReasonAtom);
  return (
    <main className={styles.page} data-wide={wide} onSubmitCapture={() => setReason(undefined)}>
      <PageTitle>{title}</PageTitle>
      <div className={styles.logo}>
        <Logo />
      </div>
      <div className={styles.card}>
        <header>
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </header>
        {reason && <Notice tone="warning">{reason}</Notice>}
        {children}
      </div>
      {footer && <p className={styles.footer}>{footer}</p>}
    </main>
  );
}
