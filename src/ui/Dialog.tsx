import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useRef, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import styles from './Dialog.module.css';
import { useReturnFocus } from './use-return-focus.ts';

interface DialogProps {
  /** Leave it out to show the dialog for as long as it is rendered. */
  open?: boolean;
  onClose: () => void;
  title: ReactNode;
  description?: ReactNode;
  size?: 'sm' | 'md' | 'lg' | 'wide';
  /** Buttons, the main one last. */
  footer?: ReactNode;
  /** Makes the dialog a form, so that Enter and a `type="submit"` button call this. */
  onSubmit?: () => void;
  /** Ignores clicks outside, for a dialog that holds work. */
  sticky?: boolean;
  role?: 'dialog' | 'alertdialog';
  children?: ReactNode;
}

export function Dialog({ open = true, ...rest }: DialogProps): ReactNode {
  return open && <OpenDialog {...rest} />;
}

function OpenDialog({
  onClose,
  title,
  description,
  size = 'md',
  footer,
  onSubmit,
  sticky,
  role = 'dialog',
  children,
}: DialogProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useReturnFocus(box);
  const content = (
    <>
      {children && <div className={styles.body}>{children}</div>}
      {footer && <div className={styles.footer}>{footer}</div>}
    </>
  );
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.overlay}>
          <Radix.Content
            ref={box}
            role={role}
            className={styles.dialog}
            data-size={size}
            onInteractOutside={(event) => {
              if (sticky || isInToast(event.target)) event.preventDefault();
            }}
            {...(!description && { 'aria-describedby': undefined })}
          >
            <div className={styles.header}>
              <Radix.Title className={styles.title}>{title}</Radix.Title>
              {description && (
                <Radix.Description className="muted">{description}</Radix.Description>
              )}
            </div>
            {onSubmit ? (
              <form
                className={styles.form}
                onSubmit={(event) => {
                  event.preventDefault();
                  event.stopPropagation();
                  onSubmit();
                }}
              >
                {content}
              </form>
            ) : (
              content
            )}
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              aria-label="Close"
              data-square
              className={styles.close}
              onClick={onClose}
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

function isInToast(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest('[data-sonner-toaster]') !== null;
}
