import { posix, win32 } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../domain/errors';
import type { Stop } from '../domain/events';
import { LIMITS } from '../domain/limits';
import { kindNameSchema } from '../domain/options';
import { KINDS } from '../kinds';
import { quoted } from '../util/wording';
import { defineTool } from './tool';

export const PLAN_STOP: Stop = {
  reason: 'needs-user',
  detail: 'The model writes nothing until you accept it.',
  planned: true,
};

const PROOFS = KINDS.map(({ name, wording }) => `${name}: ${wording.proof}`).join('. ');

export const proposePlan = defineTool({
  name: 'propose_plan',
  description: `Put your plan to the user. kind says how the change will be proven. ${PROOFS}.`,
  input: z.object({
    plan: z
      .string()
      .trim()
      .min(1)
      .max(LIMITS.taskCharacters)
      .describe('What you found, and the steps, in a few lines'),
    kind: kindNameSchema,
    scope: z
      .array(z.string().trim().min(1))
      .max(100)
      .describe('The files, folders or globs that will change. Test files need no entry.'),
  }),
  effect: 'external',
  timing: 'last',
  run({ plan: text, kind, scope }, context) {
    const { log } = context.run;
    if (log.state.unread) throw new Refusal('The user has sent a message.', 'Act on it first.');
    const outside = scope.find(leavesProject);
    if (outside !== undefined) {
      throw new Refusal(`${quoted(outside)} is no path in the project.`, 'Give relative paths.');
    }
    log.record({ type: 'plan-proposed', plan: { text, kind, scope } });
    context.stop(PLAN_STOP);
    return Promise.resolve({ output: 'The user has your plan. Their answer comes as a message.' });
  },
});

function leavesProject(glob: string): boolean {
  return win32.isAbsolute(glob) || posix.normalize(glob).split('/').includes('..');
}
