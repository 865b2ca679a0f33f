import type { VNode } from 'preact';
import type { Parts } from '../../protocol';
import { Fold } from '../kit/controls';
import { ModelNotes } from '../kit/model-words';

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
      <ModelNotes title="Confirmed" notes={confirmed} />
      <ModelNotes title="Open" notes={open} />
      <ModelNotes title="Next" notes={next} />
    </Fold>
  );
}
