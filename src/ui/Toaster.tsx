import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Toaster as Sonner } from 'sonner';
import styles from './Toaster.module.css';

const classNames = {
  toast: styles.toast,
  content: styles.content,
  description: styles.description,
  actionButton: styles.action,
  cancelButton: styles.action,
  icon: styles.icon,
};

/** Render once, at the root; `toast.ts` fills it. */
export function Toaster(): ReactNode {
  return (
    <Sonner
      position="bottom-center"
      gap={8}
      expand
      icons={{ error: <CircleAlert aria-hidden /> }}
      toastOptions={{ unstyled: true, classNames }}
    />
  );
}
