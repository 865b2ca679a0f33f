import * as z from 'zod';
import { shortened } from '../util/wording';
import { defineTool } from './tool';

const list = z.array(z.string()).default([]);
/** Notes are restated after every compaction, so they must stay small. */
const bounded = (notes: string[]): string[] =>
  notes.slice(0, 20).map((note) => shortened(note, 400));

export const updateNotes = defineTool({
  name: 'update_notes',
  description:
    'Replace your notes: facts confirmed, questions open, steps next. The user sees them, and they outlast a shortened history.',
  input: z.object({ confirmed: list, open: list, next: list }),
  effect: 'write',
  timing: 'ordered',
  countsAsWork: false,
  run({ confirmed, open, next }, { run }) {
    run.log.record({
      type: 'noted',
      notes: { confirmed: bounded(confirmed), open: bounded(open), next: bounded(next) },
    });
    return Promise.resolve({ output: 'Noted.' });
  },
});
