import { useState } from 'react';

interface DraftProps {
  value: string;
  onChange: (event: { target: { value: string } }) => void;
  onBlur: () => void;
}

/**
 * Props for an input whose value other people can change too. Every keystroke is reported, and
 * from the first one until the focus leaves, the input shows what was typed whatever arrives.
 */
export function useDraft(value: string, onType: (text: string) => void): DraftProps {
  const [draft, setDraft] = useState<string>();
  return {
    value: draft ?? value,
    onChange: ({ target }) => {
      setDraft(target.value);
      onType(target.value);
    },
    onBlur: () => setDraft(undefined),
  };
}
