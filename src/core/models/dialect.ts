import type { ReasoningLevel } from '../domain/model';
import { isClaude } from '../domain/reasoning-binding';
import type { Vendor } from './endpoint';

/** What one service wants done differently from another. */
export interface Dialect {
  /** The protocol's name. */
  api: string;
  outputLimit: 'max_tokens' | 'max_completion_tokens' | 'none';
  /** For a protocol that requires a limit on the output. */
  mostOutputTokens: number;
  asksForUsage: boolean;
  /** Claude caches nothing unasked. */
  asksForCache: boolean;
  /** Only ever the user's. */
  level?: ReasoningLevel;
  /** How the Messages API is asked to think. Older models take only a budget, and some nothing. */
  thinking: 'adaptive' | 'budget' | 'unsaid';
  /** Only ever the user's: many reasoning models refuse one. */
  temperature?: number;
  /** Whether earlier reasoning is sent back. `always` sends an empty text where there is none. */
  reasoning: 'as-issued' | 'always' | 'never';
  /** Marks calls that another model made, which have no thought signature. */
  marksUnsignedCalls: boolean;
  /** A user message may follow neither a tool result nor another user message. */
  alternatesRoles: boolean;
}

type Quirks = Omit<Dialect, 'api' | 'temperature' | 'level' | 'asksForCache'>;

const USUAL_QUIRKS: Quirks = {
  outputLimit: 'max_tokens',
  // Room for long thinking and a whole file.
  mostOutputTokens: 64_000,
  asksForUsage: true,
  thinking: 'adaptive',
  reasoning: 'as-issued',
  marksUnsignedCalls: false,
  alternatesRoles: false,
};

const VENDOR_QUIRKS: Partial<Record<Vendor, Partial<Quirks>>> = {
  openai: { outputLimit: 'max_completion_tokens' },
  deepseek: { reasoning: 'always' },
  gemini: { marksUnsignedCalls: true },
  groq: { reasoning: 'never' },
  mistral: { asksForUsage: false, reasoning: 'never', alternatesRoles: true },
};

/** What is known of a service before its first refusal. */
export function knownDialect(vendor: Vendor | undefined, api: string, model: string): Dialect {
  const asksForCache = api === 'anthropic' || (vendor === 'openrouter' && isClaude(model));
  return { ...USUAL_QUIRKS, ...(vendor && VENDOR_QUIRKS[vendor]), api, asksForCache };
}
