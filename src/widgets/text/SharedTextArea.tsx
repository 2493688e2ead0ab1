import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { placesAfter, type Typing } from '../../model/text-merge.ts';
import { TextArea } from '../../ui/TextArea.tsx';

const MAX_TEXT_LENGTH = 10_000;

interface SharedTextAreaProps {
  value: string;
  onType: (typing: Typing) => void;
}

/** Takes in colleagues' changes while someone types, and keeps the caret at its place in the text. */
export function SharedTextArea({ value, onType }: SharedTextAreaProps): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const shown = useRef('');
  // Setting the text would cut short a character that is being composed.
  const [isComposing, setComposing] = useState(false);

  useLayoutEffect(() => {
    const element = area.current;
    if (!element || isComposing || value === shown.current) return;
    const { selectionStart, selectionEnd, selectionDirection, scrollTop, value: old } = element;
    element.value = shown.current = value;
    const [start = 0, end = 0] = placesAfter(old, element.value, [selectionStart, selectionEnd]);
    element.setSelectionRange(start, end, selectionDirection);
    element.scrollTop = scrollTop;
  }, [value, isComposing]);

  return (
    <TextArea
      ref={area}
      rows={12}
      maxLength={MAX_TEXT_LENGTH}
      onCompositionStart={() => setComposing(true)}
      onCompositionEnd={() => setComposing(false)}
      onChange={({ target }) => {
        const before = shown.current;
        shown.current = target.value;
        onType({ before, after: target.value, caret: target.selectionEnd });
      }}
    />
  );
}
