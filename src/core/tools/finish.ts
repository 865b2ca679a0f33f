import * as z from 'zod';
import { kindNameSchema } from '../domain/options';
import { DEFAULT_KIND } from '../kinds';
import { parseJsonAs } from '../util/json';
import { defineTool } from './tool';

/** They are the same for every kind. */
const CHECK_IDS = [...DEFAULT_KIND.checks.map(({ id }) => id), 'check:COMMAND'];

export const finish = defineTool({
  name: 'finish',
  description:
    'Propose that the task is done, or say that you are blocked. kind answer: the task was a question, and summary answers it. Another kind asks the user to judge the change as that. confidence is 0 to 1. cannot_meet names checks for the user to decide.',
  input: z.object({
    status: z.enum(['done', 'blocked']),
    summary: z.string(),
    kind: z.enum(['answer', ...kindNameSchema.options]).optional(),
    confidence: z.number().min(0).max(1).optional(),
    cannot_meet: z
      .array(z.object({ check: z.string().describe(CHECK_IDS.join(', ')), reason: z.string() }))
      .optional(),
  }),
  effect: 'external',
  timing: 'last',
  countsAsWork: false,
  summaryIn: (json) => parseJsonAs(z.object({ summary: z.string() }), json)?.summary,
  run: (proposal, context) => context.propose(proposal),
});
