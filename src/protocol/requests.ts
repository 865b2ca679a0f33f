// What the page asks the host for, and waits for: detail that is drawn only once its row is opened.
import * as z from 'zod';
import { kindNameSchema } from '../core/domain/options';
import { pastedSchema, referenceSchema, suggestionSchema } from './attachments';
import { decisionSchema, patchSchema, sampleOf, testSchema, verdictSchema } from './views';

/** What the user has typed or chosen on the card of the plan with the key `of`. */
export const planEditsSchema = z.object({
  of: z.string(),
  text: z.string().optional(),
  changeKind: kindNameSchema.optional(),
  scope: z.string().optional(),
  remark: z.string().optional(),
});
export type PlanEdits = z.infer<typeof planEditsSchema>;

export const requestSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('start'),
    goal: z.string(),
    changeKind: kindNameSchema.optional(),
    scope: z.string(),
    noProof: z.boolean(),
    secondOpinion: z.boolean().optional(),
    plan: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('plan'), accepted: z.boolean(), edits: planEditsSchema }),
  /** Answers the model's question, steers a live run, or goes on with an ended one. */
  z.object({ kind: z.literal('say'), text: z.string() }),
  z.object({
    kind: z.literal('suggestions'),
    among: z.enum(['files', 'symbols']),
    query: z.string(),
    /** The same for as long as the list stays open. The files are listed once for each. */
    opening: z.number(),
  }),
  z.object({ kind: z.literal('attach'), source: z.union([referenceSchema, pastedSchema]) }),
  z.object({ kind: z.literal('detach'), id: z.number() }),
  z.object({ kind: z.literal('attachment'), id: z.number() }),
  z.object({ kind: z.literal('runs') }),
  z.object({ kind: z.literal('open-run'), id: z.string() }),
  z.object({ kind: z.literal('decisions') }),
  z.object({ kind: z.literal('remove-decision'), decision: decisionSchema }),
  z.object({ kind: z.literal('call'), id: z.string() }),
  z.object({ kind: z.literal('evidence'), check: z.string(), index: z.number() }),
  z.object({ kind: z.literal('turn'), number: z.number() }),
  z.object({ kind: z.literal('line-counts') }),
]);
export type PanelRequest = z.infer<typeof requestSchema>;
export type RequestKind = PanelRequest['kind'];
export type RequestOf<Kind extends RequestKind> = Extract<PanelRequest, { kind: Kind }>;

const labelledText = z.object({ label: z.string(), text: z.string() });

const replies = {
  /** Whether the text was taken. */
  start: z.boolean(),
  say: z.boolean(),
  plan: z.boolean(),
  suggestions: z.array(suggestionSchema),
  attach: z.null(),
  /** The text of a paste. */
  detach: z.string(),
  attachment: z.union([z.object({ text: z.string() }), z.object({ url: z.string() })]),
  runs: z.array(
    z.object({
      id: z.string(),
      goal: z.string(),
      startedAt: z.number(),
      verdict: verdictSchema,
      facts: z.string(),
    }),
  ),
  /** Comes after the run itself. */
  'open-run': z.null(),
  decisions: z.array(decisionSchema),
  /** Whether it is gone. */
  'remove-decision': z.boolean(),
  call: z.object({
    /** For a proposal to finish, in the place of its arguments and its output. */
    proposal: z.object({ modelSays: z.string(), answer: z.string() }).optional(),
    arguments: z.array(labelledText),
    output: z.string().optional(),
    patches: sampleOf(patchSchema),
    /** The file that the call read. */
    file: z.object({ path: z.string(), line: z.number().optional() }).optional(),
  }),
  evidence: z.object({
    tests: sampleOf(testSchema),
    errors: sampleOf(labelledText),
    output: z.string(),
  }),
  turn: z.object({
    model: z.string(),
    instructions: z.string(),
    tools: z.array(z.string()),
    /** The last items of the input. */
    input: sampleOf(labelledText),
    cuts: z.array(z.string()),
    failedAttempts: z.array(z.string()),
    text: z.string(),
    calls: z.array(
      z.object({
        name: z.string(),
        arguments: z.string(),
        status: z.string(),
        output: z.string().optional(),
        raw: z.string().optional(),
      }),
    ),
  }),
  'line-counts': z.array(z.object({ path: z.string(), added: z.number(), removed: z.number() })),
};
export type Reply<Kind extends RequestKind> = z.infer<(typeof replies)[Kind]>;

export function parseReply<Kind extends RequestKind>(kind: Kind, value: unknown): Reply<Kind> {
  return replies[kind].parse(value) as Reply<Kind>;
}
