import type { ReactNode } from 'react';
import { Button } from './Button.tsx';
import { CopyButton } from './CopyButton.tsx';
import styles from './LinkList.module.css';
import { Row, Stack } from './Stack.tsx';
import { TextInput } from './TextInput.tsx';

/** Links that have been given out, each of which can be copied again or revoked. */
export function LinkList({ children }: { children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <ul aria-label="Open links" className={styles.list}>
      {children}
    </ul>
  );
}

interface OpenLinkProps {
  label: string;
  address: string;
  onRevoke: () => void;
  /** What tells this link from the others. */
  children: ReactNode;
}

export function OpenLink({ label, address, onRevoke, children }: OpenLinkProps): ReactNode {
  return (
    <li>
      <Stack gap={1}>
        <p className="muted">{children}</p>
        <Row>
          <TextInput
            readOnly
            aria-label={label}
            className={styles.address}
            value={address}
            onFocus={({ target }) => target.select()}
          />
          <CopyButton text={address} />
          <Button variant="ghost" onClick={onRevoke}>
            Revoke
          </Button>
        </Row>
      </Stack>
    </li>
  );
}
