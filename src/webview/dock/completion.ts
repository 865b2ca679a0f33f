import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { Reference, Suggestion } from '../../protocol';
import { completed, type Mention, mentionAt } from './mention';
import { type Found, useSuggestions } from './suggestions';

export interface Completion extends Found {
  isOpen: boolean;
  /** The row that Enter takes. */
  active: number;
  choose: (suggestion: Suggestion) => void;
  /** Types an `@` for the user. */
  open: () => void;
  close: () => void;
  /** Only typing opens the list: a caret that passes over an old mention does not. */
  onInput: (event: InputEvent) => void;
  onCaretMove: () => void;
  /** Whether the list took the key. */
  takesKey: (event: KeyboardEvent) => boolean;
}

interface CompletionParts {
  box: RefObject<HTMLTextAreaElement>;
  setText: (text: string) => void;
  onChoose: (reference: Reference) => void;
}

/** The list that `@` opens in the box. */
export function useCompletion({ box, setText, onChoose }: CompletionParts): Completion {
  const [mention, setMention] = useState<Mention>();
  const [active, setActive] = useState(0);
  /** Enter came before the rows for what was typed. */
  const [wantsFirst, setWantsFirst] = useState(false);
  const found = useSuggestions(mention?.query);
  const { rows, isPending } = found;

  const close = (): void => setMention(undefined);
  const follow = (): void => {
    if (box.current) setMention(mentionAt(box.current.value, box.current.selectionStart));
  };
  const write = (text: string, caret: number): void => {
    if (!box.current) return;
    box.current.value = text;
    box.current.focus();
    box.current.setSelectionRange(caret, caret);
    setText(text);
  };
  const choose = ({ reference, mention: name }: Suggestion): void => {
    if (!mention || !box.current) return;
    const { text, caret } = completed(box.current.value, mention, name);
    write(text, caret);
    close();
    onChoose(reference);
  };
  const open = (): void => {
    if (!box.current) return;
    const { value, selectionEnd } = box.current;
    const before = value
      .slice(0, selectionEnd)
      .replace(/(^|\s)@$/, '$1')
      .replace(/\S$/, '$& ');
    const after = value.slice(selectionEnd).replace(/^\S/, ' $&');
    write(`${before}@${after}`, before.length + 1);
    follow();
  };

  useLayoutEffect(() => {
    setActive(0);
    setWantsFirst(false);
  }, [mention?.query]);
  useEffect(() => {
    if (!wantsFirst || isPending) return;
    setWantsFirst(false);
    if (rows[0]) choose(rows[0]);
  }, [wantsFirst, isPending]);

  const takesKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!mention || shiftKey) return false;
    const row = rows[active];
    const isChoice = key === 'Enter' || key === 'Tab';
    if (key === 'Escape') close();
    else if (isChoice && isPending) setWantsFirst(true);
    else if (isChoice && row) choose(row);
    else if (key === 'ArrowDown' && row) setActive((active + 1) % rows.length);
    else if (key === 'ArrowUp' && row) setActive((active + rows.length - 1) % rows.length);
    else return false;
    return true;
  };

  return {
    ...found,
    isOpen: mention !== undefined,
    active,
    choose,
    open,
    close,
    takesKey,
    onInput: ({ inputType }) => {
      if (mention || inputType !== 'insertFromPaste') follow();
    },
    onCaretMove: () => {
      if (mention) follow();
    },
  };
}
