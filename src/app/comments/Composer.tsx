import { atom, useAtom, useAtomValue } from 'jotai';
import { atomFamily } from 'jotai-family';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { MAX_COMMENT_LENGTH } from '../../model/comment.ts';
import { formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextArea } from '../../ui/TextArea.tsx';
import { membersByUserAtom } from '../accounts/workspace-atoms.ts';
import { userIdAtom } from '../state/session.ts';

const OFFERED_NAMES = 5;

/** What is typed outlasts a panel that closes, or a thread that a colleague resolves. */
export const draftAtom = atomFamily((_id: string) => atom<string | undefined>(undefined));

interface ComposerProps {
  draftId: string;
  label: string;
  action: string;
  initial?: string;
  /** It takes the focus whenever this changes, unless it is absent. */
  focusKey?: unknown;
  onSend: (body: string) => void;
  onCancel?: () => void;
}

export function Composer(props: ComposerProps): ReactNode {
  const { draftId, label, action, initial = '', focusKey, onSend, onCancel } = props;
  const [text = initial, setText] = useAtom(draftAtom(draftId));
  const [caret, setCaret] = useState(0);
  const me = useAtomValue(userIdAtom);
  const members = useAtomValue(membersByUserAtom);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // After the panel, or a menu that is closing, has placed the focus.
    const timer = focusKey ? setTimeout(() => box.current?.focus()) : undefined;
    return () => clearTimeout(timer);
  }, [focusKey]);

  const begun = /(?<![\p{L}\p{N}])@([^@\n]*)$/u.exec(text.slice(0, caret))?.[1];
  const names = [...members.values()]
    .filter(({ user_id, name }) => user_id !== me && begun !== undefined && startsWith(name, begun))
    .slice(0, OFFERED_NAMES);
  const excess = Array.from(text.trim()).length - MAX_COMMENT_LENGTH;
  const canSend = text.trim() !== '' && excess <= 0;

  function mention(name: string): void {
    const before = `${text.slice(0, caret - begun!.length)}${name} `;
    setText(before + text.slice(caret));
    setCaret(before.length);
    box.current?.focus();
    setTimeout(() => box.current?.setSelectionRange(before.length, before.length));
  }

  function end(then: (() => void) | undefined): void {
    setText(undefined);
    then?.();
  }

  function send(): void {
    if (canSend) end(() => onSend(text.trim()));
  }

  function handleKey(event: KeyboardEvent): void {
    const isMentioning = names[0] && event.key === 'Tab' && !event.shiftKey;
    const isSending = event.key === 'Enter' && (event.ctrlKey || event.metaKey);
    if (isMentioning) mention(names[0]!.name);
    else if (isSending) send();
    else return;
    event.preventDefault();
  }

  return (
    <Stack gap={2}>
      <TextArea
        ref={box}
        rows={2}
        aria-label={label}
        placeholder="Type @ to mention someone"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={handleKey}
      />
      {names.length > 0 && (
        <Row wrap gap={1}>
          {names.map(({ id, name }) => (
            <Button key={id} size="sm" onClick={() => mention(name)}>
              @{name}
            </Button>
          ))}
        </Row>
      )}
      {excess > 0 && (
        <Notice tone="error">It is {formatCount(excess, 'character')} too long.</Notice>
      )}
      <Row justify="end">
        {onCancel && (
          <Button size="sm" variant="ghost" onClick={() => end(onCancel)}>
            Cancel
          </Button>
        )}
        <Button size="sm" variant="primary" disabled={!canSend} onClick={send}>
          {action}
        </Button>
      </Row>
    </Stack>
  );
}

function startsWith(name: string, begun: string): boolean {
  return name.toLowerCase().startsWith(begun.toLowerCase());
}
