import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import { copyText } from './copy-text.ts';
import { IconButton } from './IconButton.tsx';
import { showErrorToast } from './toast.ts';

interface CopyButtonProps extends Pick<ButtonProps, 'variant' | 'size' | 'className'> {
  text: string;
  label?: string;
  iconOnly?: boolean;
}

export function CopyButton({
  text,
  label = 'Copy',
  iconOnly,
  ...rest
}: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    if (await copyText(text)) setCopied(true);
    else showErrorToast('The browser refused to copy. Select the text and copy it yourself.');
  }

  const props = { icon: copied ? Check : Copy, onClick: () => void copy(), ...rest };
  return (
    <>
      {iconOnly ? <IconButton label={label} {...props} /> : <Button {...props}>{label}</Button>}
      <span aria-live="polite" className="visually-hidden">
        {copied && 'Copied'}
      </span>
    </>
  );
}
