import type { VNode } from 'preact';
import type { Parts } from '../../protocol';
import { Fold } from '../kit/controls';
import { Points } from '../kit/text';

interface NotesProps {
  notes: NonNullable<Parts['notes']>;
}

export function Notes({ notes }: NotesProps): VNode {
  const { confirmed, open, next } = notes;
  const counts = `${confirmed.length} confirmed · ${open.length} open · ${next.length} next`;
  return (
    <Fold
      summary={
        <>
          <strong>Model’s notes</strong>
          <span class="grow muted">{counts}</span>
        </>
      }
    >
      <Points title="Confirmed" points={confirmed} />
      <Points title="Open" points={open} />
      <Points title="Next" points={next} />
    </Fold>
  );
}
