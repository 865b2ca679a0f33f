import type { JSX, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { ATTACHMENT_ICONS } from '../kit/attachments';
import { Icon } from '../kit/controls';
import { revealed } from '../kit/text';
import type { Completion } from './completion';

const LIST_ID = 'suggestions';
const rowId = (index: number): string => `suggestion-${index}`;

/** For the box, which keeps the focus while the list is open. */
export function listAttributes({ isOpen, rows, active }: Completion): JSX.AriaAttributes {
  if (!isOpen || !rows[active]) return {};
  return { 'aria-controls': LIST_ID, 'aria-activedescendant': rowId(active) };
}

export function SuggestionList({ completion }: { completion: Completion }): VNode {
  const { rows, active, isPending, error, choose } = completion;
  useLayoutEffect(() => {
    document.getElementById(rowId(active))?.scrollIntoView({ block: 'nearest' });
  }, [active, rows]);

  if (rows.length === 0) {
    return (
      <p class="suggestions muted" role="status">
        {isPending ? 'Searching…' : (error ?? 'No file or symbol has that name.')}
      </p>
    );
  }
  return (
    <ul
      id={LIST_ID}
      class="suggestions"
      role="listbox"
      aria-label="What to attach"
      aria-busy={isPending}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {rows.map((row, index) => (
        <li
          id={rowId(index)}
          role="option"
          aria-selected={index === active}
          title={revealed(row.mention)}
          onClick={() => choose(row)}
        >
          <Icon name={ATTACHMENT_ICONS[row.reference.kind]} />
          <span class="name">{revealed(row.name)}</span>{' '}
          <span class="grow muted">{revealed(row.detail)}</span>
        </li>
      ))}
    </ul>
  );
}
