import * as z from 'zod';
import { kindNameSchema } from './options';

/** What the model means to do, and the terms that accepting it sets. An empty scope is any file. */
export const planSchema = z.object({
  text: z.string(),
  kind: kindNameSchema,
  scope: z.array(z.string()),
});
export type Plan = z.infer<typeof planSchema>;

/** The user's answer to a plan. Another kind or scope comes with the request's options. */
export interface PlanDecision {
  /** Otherwise it is sent back, with the request's message. */
  accepted: boolean;
  /** As the user has edited it. */
  text?: string;
}
