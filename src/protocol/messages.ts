import * as z from 'zod';
import { commandSchema } from './commands';
import { liveSchema } from './live';
import { requestSchema } from './requests';
import { entrySchema, partsSchema } from './views';

/** From the page to the host. */
export const intentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('request'), id: z.number(), request: requestSchema }),
  ...commandSchema.options,
]);
export type Intent = z.infer<typeof intentSchema>;

const pageSchema = z.enum(['run', 'history', 'allowed', 'new-task']);
export type PageName = z.infer<typeof pageSchema>;

const updateSchema = z.object({
  type: z.literal('update'),
  parts: partsSchema.partial(),
  /** Those entries in the window that are new or have changed. */
  entries: z.array(z.object({ index: z.number(), entry: entrySchema })),
  live: liveSchema.optional(),
});
export type Update = z.infer<typeof updateSchema>;

/** From the host to the page. */
export const hostMessageSchema = z.discriminatedUnion('type', [
  updateSchema,
  z.object({ type: z.literal('reply'), id: z.number(), value: z.unknown() }),
  z.object({ type: z.literal('failure'), id: z.number(), message: z.string() }),
  z.object({ type: z.literal('navigate'), page: pageSchema }),
  /** The user asked for the panel, so the focus goes to what awaits them. */
  z.object({ type: z.literal('focus') }),
]);
export type HostMessage = z.infer<typeof hostMessageSchema>;
