// What the panel draws. The host has worded and bounded all of it, so the page decides nothing.
import * as z from 'zod';
import { notesSchema, runModeSchema } from '../core/domain/events';
import { hunkLabelSchema, specialCaseHintSchema } from '../core/domain/explanation';
import { kindNameSchema } from '../core/domain/options';
import { promptSchema } from '../core/domain/prompts';
import { standingDecisionSchema } from '../core/domain/standing';
import { testResultSchema } from '../core/domain/tests';
import { attachmentViewSchema } from './attachments';
import { commandSchema } from './commands';

/** The first items of a list that may be long, and the length of the whole. */
export interface Sample<Item> {
  items: Item[];
  total: number;
}
export const sampleOf = <Item>(item: z.ZodType<Item>): z.ZodType<Sample<Item>> =>
  z.object({ items: z.array(item), total: z.number() });

const toneSchema = z.enum([
  'verified',
  'waived',
  'stale',
  'unverified',
  'neutral',
  'working',
  'waiting',
]);
export type Tone = z.infer<typeof toneSchema>;
export const verdictSchema = z.object({ text: z.string(), tone: toneSchema });
export type Verdict = z.infer<typeof verdictSchema>;

/** Something that the user can do next, as a button. */
const stepSchema = z.object({
  label: z.string(),
  hint: z.string().optional(),
  command: commandSchema,
});
export type StepView = z.infer<typeof stepSchema>;

const runSchema = z.object({
  id: z.string(),
  mode: runModeSchema,
  goal: z.string(),
  attachments: z.array(attachmentViewSchema).optional(),
  folder: z.string().optional(),
  verdict: verdictSchema,
  /** What the change is judged as. A question has none. */
  kind: kindNameSchema.optional(),
  /** No plan is accepted yet, so nothing is claimed. */
  isPlanning: z.boolean(),
  /** Another window or a terminal is working on it, so here it can only be watched. */
  isLiveElsewhere: z.boolean(),
  /** One sentence under the verdict: what was measured, or else what to do next. */
  headline: z.string().optional(),
  /** The most likely one comes first. Those that belong to a row are on that row. */
  steps: z.array(stepSchema),
  counters: z.array(z.object({ label: z.string(), value: z.string() })),
  turns: z.number(),
  /** The user may go back to any turn but `standsAfter`, since which nothing has happened. */
  wayBack: z.object({ standsAfter: z.number().optional() }).optional(),
});
export type RunView = z.infer<typeof runSchema>;

export const testSchema = testResultSchema.extend({ fixable: z.boolean() });
export type TestView = z.infer<typeof testSchema>;

const evidenceSchema = z.object({
  title: z.string(),
  command: z.string(),
  /** The start of the snapshot's id. */
  version: z.string(),
  outcome: z.string(),
  gap: z.string().optional(),
});
export type EvidenceView = z.infer<typeof evidenceSchema>;

const checkSchema = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(['pass', 'fail', 'stale', 'pending', 'unavailable', 'waived']),
  detail: z.string(),
  findings: sampleOf(
    z.object({
      id: z.string(),
      summary: z.string(),
      files: z.array(z.string()),
      location: z.object({ file: z.string(), line: z.number() }).optional(),
      waived: z.boolean(),
    }),
  ),
  tests: sampleOf(testSchema),
  evidence: z.array(evidenceSchema),
  steps: z.array(stepSchema),
});
export type CheckView = z.infer<typeof checkSchema>;

/** A row of the checklist that is no check: it says more about a verdict, and changes none. */
const remarkSchema = z.object({
  id: z.enum(['strength', 'opinion', 'sandbox']),
  /** `settled` ones are folded away with the checks that are met. */
  standing: z.enum(['weak', 'working', 'open', 'good', 'settled']),
  title: z.string(),
  detail: z.string(),
  /** The lines that it is about. */
  places: sampleOf(z.object({ file: z.string(), line: z.number(), text: z.string() })).optional(),
  steps: z.array(stepSchema),
});
export type RemarkView = z.infer<typeof remarkSchema>;

export const STATUS_WORDS: Record<CheckView['status'], string> = {
  pass: 'met',
  fail: 'not met',
  stale: 'stale',
  pending: 'pending',
  unavailable: 'unavailable',
  waived: 'waived',
};

export const kindViewSchema = z.object({
  name: kindNameSchema,
  promise: z.string(),
  takesOpinion: z.boolean(),
});
export type KindView = z.infer<typeof kindViewSchema>;

/** `key` tells one proposal from the next. */
const planSchema = z.object({
  key: z.string(),
  text: z.string(),
  kind: kindNameSchema,
  scope: z.string(),
});
export type PlanView = z.infer<typeof planSchema>;

const reportSchema = z.object({
  title: z.string(),
  why: z.string(),
  modelSummary: z.string().optional(),
  /** From the model's notes. */
  notDone: z.array(z.string()),
});
export type ReportView = z.infer<typeof reportSchema>;

const changesSchema = z.object({
  files: sampleOf(
    z.object({
      path: z.string(),
      change: z.enum(['added', 'modified', 'deleted']),
      inReview: z.boolean(),
      /** A change that awaits review appeared while a command ran. */
      hasUnknown: z.boolean(),
      undoable: z.boolean(),
    }),
  ),
  /** Line counts hold for as long as this does. */
  version: z.string(),
  canKeep: z.boolean(),
  canUndo: z.boolean(),
  /** How many undos wait to be redone. */
  redoSteps: z.number(),
});
export type ChangesView = z.infer<typeof changesSchema>;

const labelsSchema = z.object({
  state: z.enum(['offered', 'running', 'current', 'stale']),
  /** Changes that were only verified are the user's own, and are never undone. */
  canUndo: z.boolean(),
  counts: z.record(hunkLabelSchema, z.number()),
  hunks: sampleOf(
    z.object({
      file: z.string(),
      line: z.number(),
      label: hunkLabelSchema,
      tests: sampleOf(z.string()),
      note: z.string().optional(),
    }),
  ),
  hints: z.array(specialCaseHintSchema),
});
export type LabelsView = z.infer<typeof labelsSchema>;

/** `cut`: the patch is only the start of the whole. */
export const patchSchema = z.object({ path: z.string(), patch: z.string(), cut: z.boolean() });
export type PatchView = z.infer<typeof patchSchema>;

const cardSchema = promptSchema
  .omit({ patches: true })
  .extend({ id: z.number(), patches: sampleOf(patchSchema) });
export type CardView = z.infer<typeof cardSchema>;

/** `folder` names the one at `root`, where the workspace has several. */
export const decisionSchema = standingDecisionSchema.extend({
  root: z.string(),
  folder: z.string().optional(),
});
export type DecisionView = z.infer<typeof decisionSchema>;

const errorSchema = z.object({ id: z.number(), message: z.string(), buttons: z.array(z.string()) });
export type ErrorView = z.infer<typeof errorSchema>;

const callSchema = z.object({
  id: z.string(),
  tool: z.string(),
  verb: z.string(),
  subject: z.string(),
  status: z.enum(['queued', 'pending', 'not-run', 'done', 'failed', 'unknown']),
});
export type CallView = z.infer<typeof callSchema>;

const entryContentSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('turn'),
    number: z.number(),
    text: z.string(),
    cutOff: z.boolean(),
    calls: sampleOf(callSchema),
  }),
  z.object({
    kind: z.literal('message'),
    from: z.enum(['user', 'harness']),
    text: z.string(),
    attachments: z.array(attachmentViewSchema).optional(),
  }),
  z.object({ kind: z.literal('notice'), text: z.string() }),
  z.object({
    kind: z.literal('asked'),
    title: z.string(),
    answer: z.string(),
    /** The question and its choices are the model's Markdown. */
    byModel: z.boolean(),
  }),
  z.object({ kind: z.literal('stop'), title: z.string() }),
]);
/** `left`: the user went back to before it, and the model no longer sees it. */
export const entrySchema = entryContentSchema.and(z.object({ left: z.boolean().optional() }));
export type EntryView = z.infer<typeof entrySchema>;

/** The parts of the panel. Each is sent whole, and only when it has changed. */
export const partsSchema = z.object({
  model: z.string().nullable(),
  /** In the example's window: its task, and whether a scripted model will play the model's part. */
  example: z.object({ task: z.string(), isScripted: z.boolean() }).nullable(),
  /** What the next task can claim to be. The first is the default. */
  kinds: z.array(kindViewSchema),
  /** The next task gets a second opinion, unless its options say otherwise. */
  wantsOpinion: z.boolean(),
  operation: z.enum(['run', 'verify', 'undo', 'explain', 'measure']).nullable(),
  run: runSchema.nullable(),
  checks: z.array(checkSchema),
  remarks: z.array(remarkSchema),
  notes: notesSchema.nullable(),
  report: reportSchema.nullable(),
  changes: changesSchema.nullable(),
  labels: labelsSchema.nullable(),
  card: cardSchema.nullable(),
  plan: planSchema.nullable(),
  errors: z.array(errorSchema),
  /** What is attached to the message in the box. */
  tray: z.array(attachmentViewSchema),
  /** The user has said something that the model has yet to see. */
  unread: z.boolean(),
  /** The timeline's entries from `from` up to `to` are on show. */
  window: z.object({ from: z.number(), to: z.number(), total: z.number() }),
});
export type Parts = z.infer<typeof partsSchema>;

export const NO_PARTS: Parts = {
  model: null,
  example: null,
  kinds: [],
  wantsOpinion: false,
  operation: null,
  run: null,
  checks: [],
  remarks: [],
  notes: null,
  report: null,
  changes: null,
  labels: null,
  card: null,
  plan: null,
  errors: [],
  tray: [],
  unread: false,
  window: { from: 0, to: 0, total: 0 },
};

export function canGoBackTo({ wayBack }: RunView, turn: number): boolean {
  return wayBack !== undefined && wayBack.standsAfter !== turn;
}

/** Labels and planted faults give way to whatever the user starts, so they hold nothing up. */
export function isBusy(
  operation: Parts['operation'] | undefined,
): operation is 'run' | 'verify' | 'undo' {
  return operation === 'run' || operation === 'verify' || operation === 'undo';
}
