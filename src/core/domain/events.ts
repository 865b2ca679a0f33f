import * as z from 'zod';
import { attachmentSchema } from './attachments';
import { comparisonSchema, evidenceSchema } from './evidence';
import { fileChangeSchema, fileVersionSchema, folderChangeSchema } from './files';
import {
  modelErrorKindSchema,
  opaqueSchema,
  toolCallSchema,
  toolSpecSchema,
  usageSchema,
} from './model';
import { kindNameSchema, runOptionsSchema } from './options';
import { opinionSchema } from './opinion';
import { planSchema } from './plan';
import { answerSchema, promptSchema } from './prompts';
import { sandboxStateSchema } from './sandbox';
import { measuredStrengthSchema } from './strength';
import { environmentSchema } from './tests';

/** Raise this, with a migration, whenever an older release could misread a new journal. */
export const JOURNAL_FORMAT = 2;

/**
 * `fix`: a model works on a task. `check`: a change that is already there is judged. `ask`: a model
 * answers a question, and can only read.
 */
export const runModeSchema = z.enum(['fix', 'check', 'ask']);
export type RunMode = z.infer<typeof runModeSchema>;

export const stopReasonSchema = z.enum([
  'finished',
  'blocked',
  'needs-user',
  'stalled',
  'budget',
  'cancelled',
  'model-error',
  'journal-error',
]);
export type StopReason = z.infer<typeof stopReasonSchema>;

const stopSchema = z.object({
  reason: stopReasonSchema,
  /** Why, in the harness's words. */
  detail: z.string(),
  /** The model's own account, which is shown as the model's. */
  modelSummary: z.string().optional(),
  modelError: modelErrorKindSchema.optional(),
  lowConfidence: z.boolean().optional(),
  /** It was cancelled because its host closed, and not by the user. */
  interrupted: z.boolean().optional(),
  /** The run finished with an answer, which is `modelSummary`. Nothing was judged. */
  answered: z.boolean().optional(),
  /** The kind that the model proposed, with nobody there to grant it. */
  proposedKind: kindNameSchema.optional(),
  /** The model has proposed a plan. */
  planned: z.boolean().optional(),
  /** The user went back to a turn after which the run had not stopped. */
  wentBack: z.boolean().optional(),
});
export type Stop = z.infer<typeof stopSchema>;

export const notesSchema = z.object({
  confirmed: z.array(z.string()),
  open: z.array(z.string()),
  next: z.array(z.string()),
});
export type Notes = z.infer<typeof notesSchema>;

/**
 * The id of the `delegate` call whose sub-agent this belongs to. Absent in the main conversation.
 */
const thread = z.string().optional();

/** The same news for the user, who knows a check by its title where the model knows its id. */
const forUser = z.string().optional();
const attachments = z.array(attachmentSchema).optional();

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; at: z.ZodNumber } & Shape> =>
  z.object({ type: z.literal(type), at: z.number(), ...shape });

export const runEventSchema = z.discriminatedUnion('type', [
  event('started', {
    format: z.number(),
    id: z.string(),
    kind: runModeSchema,
    root: z.string(),
    goal: z.string(),
    options: runOptionsSchema,
    base: z.string(),
    /** For a `check`: the name that the base was given by. */
    revision: z.string().optional(),
    environment: environmentSchema,
  }),
  /** A new claim begins, which is measured against these files. */
  event('followed-up', {
    text: z.string(),
    base: z.string(),
    environment: environmentSchema,
    /** It claims to add tests alone, whatever kind the run has. */
    strengthens: z.boolean().optional(),
    /** Absent if the files were no longer as the earlier claim was verified. */
    earlierOutcome: z.enum(['verified', 'verified-with-waiver']).optional(),
  }),
  /** The latest follow-up was only a question. */
  event('follow-up-dropped', {}),
  /** The revision of a `check` names another commit by now. */
  event('rebased', { base: z.string(), goal: z.string() }),
  event('configured', { options: runOptionsSchema }),
  /** The loop starts or goes on, with a fresh budget. */
  event('resumed', {}),
  /** How tests and checks run from now on. */
  event('sandboxed', { sandbox: sandboxStateSchema }),
  event('briefed', { thread, instructions: z.string(), tools: z.array(toolSpecSchema) }),
  event('message', {
    thread,
    from: z.enum(['task', 'user', 'harness']),
    forUser,
    text: z.string(),
    attachments,
  }),
  /** For the user alone. */
  event('notice', { text: z.string() }),

  /** The input is the thread's first `items` items, then `suffix`; only a turn may call tools. */
  event('request-sent', {
    thread,
    purpose: z.enum(['turn', 'summary', 'wrap-up']),
    model: z.string(),
    items: z.number(),
    suffix: z.string().optional(),
  }),
  /** The request that was just sent goes without these images. */
  event('images-withheld', { hashes: z.array(z.string()) }),
  event('request-failed', {
    kind: modelErrorKindSchema,
    message: z.string(),
    usage: usageSchema.optional(),
  }),
  event('replied', {
    thread,
    text: z.string(),
    calls: z.array(toolCallSchema),
    cutOff: z.boolean(),
    usage: usageSchema,
    opaque: opaqueSchema.optional(),
  }),
  event('aside-replied', { text: z.string(), usage: usageSchema }),
  /** Tool output among the thread's first `items` items leaves the input. */
  event('output-cleared', { thread, items: z.number() }),
  /** `text` takes the place of the thread's first `items` items. */
  event('summarised', { thread, items: z.number(), text: z.string(), attachments }),

  /** The intent of a write or a command, on disk before its effect. */
  event('action-started', {
    id: z.string(),
    approval: z.enum(['not-needed', 'user', 'policy']),
    risky: z.boolean(),
    planned: z.array(fileChangeSchema).optional(),
    command: z.string().optional(),
    snapshot: z.string().optional(),
  }),
  event('action-ended', {
    id: z.string(),
    status: z.enum(['done', 'failed', 'unknown']),
    /** As the model saw it. */
    output: z.string(),
    forUser,
    /** The stored whole, where `output` is only part of it. */
    raw: fileVersionSchema.optional(),
    /** The repeat key: it stands for an output that holds times, when repeats are counted. */
    gist: z.string().optional(),
    /** The file that the model read, in this version. */
    read: z
      .object({
        path: z.string(),
        hash: z.string(),
        /** The lines that it was shown uncut, as first and last from 1, and how many there are. */
        shown: z
          .object({ ranges: z.array(z.tuple([z.number(), z.number()])), lineCount: z.number() })
          .optional(),
      })
      .optional(),
  }),
  event('settled', { id: z.string(), status: z.enum(['done', 'failed']) }),
  /**
   * Files that changed by an action, or else during a test run of the harness. What an action
   * planned is the run's, and the owner of the rest is unknown. The user's changes are never
   * recorded: they are the gaps between one change of a file and the next.
   */
  event('changed', {
    action: z.string().optional(),
    /** With no action: the harness wrote these itself, at the user's wish. */
    owner: z.literal('run').optional(),
    /** In order. A file has several where the user saved it in between. */
    changes: z.array(fileChangeSchema),
    snapshot: z.string(),
    /** Files that were there before, and that undo restores though snapshots hide their change. */
    leftovers: z.array(fileChangeSchema).optional(),
    /** New paths of files that were moved from a place that no snapshot holds. They stay. */
    movedIn: z.array(z.string()).optional(),
    folders: z.array(folderChangeSchema).optional(),
  }),
  /** Paths that a snapshot left out until a tool wrote them, as they were before. */
  event('tracked', { path: z.string(), before: fileVersionSchema.nullable() }),
  event('plan-proposed', { plan: planSchema }),
  /** As the user has edited it. */
  event('plan-accepted', { plan: planSchema }),
  event('noted', { notes: notesSchema }),
  event('asked', { prompt: promptSchema, answer: answerSchema }),

  event('observed', {
    snapshot: z.string(),
    environment: environmentSchema.optional(),
    unsaved: z.array(z.string()).readonly(),
  }),
  event('compared', { comparison: comparisonSchema }),
  event('evidence', { evidence: evidenceSchema }),
  event('evidence-dropped', { keys: z.array(z.string()) }),
  event('waived', { findings: z.array(z.string()) }),
  event('unwaived', { findings: z.array(z.string()) }),
  event('opinion-started', {}),
  /** One request to the second model. Its conversation is not stored. */
  event('opinion-spent', { usage: usageSchema.optional() }),
  event('opinion', { opinion: opinionSchema }),
  event('strength', { strength: measuredStrengthSchema }),
  event('rejected', {}),
  event('stopped', { stop: stopSchema, verified: z.boolean().optional() }),

  event('kept', { path: z.string(), hunks: z.array(z.string()) }),
  /** The intent of an undo or a redo. Both sides of each change are in the store by now. */
  event('restore-started', {
    changes: z.array(fileChangeSchema),
    /** For an undo: the files in which nothing of the run will be left. */
    cleared: z.array(z.string()).optional(),
    /** For a redo: the number of the undo that it reverses, and the files that it is done with. */
    redoes: z.object({ undo: z.number(), paths: z.array(z.string()) }).optional(),
    /** The run goes back to how it stood after this turn, but for the files that have to stay. */
    backTo: z.object({ turn: z.number(), stayed: z.array(z.string()) }).optional(),
  }),
  /** After a failure or a crash, it names the files that are as before, and those in doubt. */
  event('restore-ended', {
    unwritten: z.array(z.string()).optional(),
    unsure: z.array(z.string()).optional(),
  }),

  /** Format 1: the file with its kept hunks, and without the others. `done`: all are decided. */
  event('reviewed', {
    path: z.string(),
    baseline: fileVersionSchema.nullable(),
    done: z.boolean(),
  }),
  /** Format 1: an undo, after which nothing of the run is left in `paths`. */
  event('undone', { changes: z.array(fileChangeSchema), paths: z.array(z.string()) }),
  /** Format 1: the last undo was reversed. */
  event('redone', {}),
]);

export type RunEvent = z.infer<typeof runEventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
/** An event before the journal has stamped it. */
export type NewEvent = { [Type in RunEvent['type']]: Omit<EventOf<Type>, 'at'> }[RunEvent['type']];
