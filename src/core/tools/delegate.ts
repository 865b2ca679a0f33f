import * as z from 'zod';
import { defineTool } from './tool';

export const delegate = defineTool({
  name: 'delegate',
  description:
    'Give a broad search to a read-only sub-agent that sees only this brief: its goal, the output that you want, and its boundaries.',
  input: z.object({
    goal: z.string().min(1),
    output: z.string().default(''),
    boundaries: z.string().default(''),
  }),
  effect: 'external',
  timing: 'ordered',
  run: (brief, context) => context.delegate(brief),
});
