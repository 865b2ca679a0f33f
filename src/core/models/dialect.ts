import type { ModelRequest } from '../domain/model';
import type { Vendor } from './endpoint';

/** What one service wants done differently from another. */
export interface Dialect {
  api: 'chat' | 'responses';
  outputLimit: 'max_tokens' | 'max_completion_tokens' | 'none';
  asksForUsage: boolean;
  /** Only ever the user's: many reasoning models refuse one. */
  temperature?: number;
  /** `always` puts an empty one on tool turns that have none. */
  reasoning: 'as-issued' | 'always' | 'never';
  /** Marks calls that another model made, which have no thought signature. */
  excusesUnsignedCalls: boolean;
  /** A user message may follow neither a tool result nor another user message. */
  alternatesRoles: boolean;
}

export function firstDialect(vendor: Vendor | undefined, api: Dialect['api'] | undefined): Dialect {
  return {
    api: api ?? (vendor === 'openai' ? 'responses' : 'chat'),
    outputLimit: vendor === 'openai' ? 'max_completion_tokens' : 'max_tokens',
    asksForUsage: vendor !== 'mistral',
    reasoning:
      vendor === 'deepseek'
        ? 'always'
        : vendor === 'mistral' || vendor === 'groq'
          ? 'never'
          : 'as-issued',
    excusesUnsignedCalls: vendor === 'gemini',
    alternatesRoles: vendor === 'mistral',
  };
}

export interface Adjustment {
  complaint: RegExp;
  /** Absent: it applies to every request. */
  appliesTo?: (request: ModelRequest, dialect: Dialect) => boolean;
  change: Partial<Dialect>;
  /** Completes "…, which goes again". */
  says: string;
}

const limitsOutput = (request: ModelRequest): boolean => request.maxOutputTokens !== undefined;
const isChat = (_request: ModelRequest, dialect: Dialect): boolean => dialect.api === 'chat';

/** A gateway hides who is behind it, so the dialect is also learnt from refusals. The first match decides. */
const ADJUSTMENTS: Adjustment[] = [
  {
    complaint: /v1\/responses|only .{0,40}Responses API/i,
    change: { api: 'responses' },
    says: 'through the Responses API',
  },
  {
    complaint: /max_tokens.{0,80}(use|instead).{0,20}max_completion_tokens/i,
    appliesTo: (request, dialect) => limitsOutput(request) && dialect.outputLimit === 'max_tokens',
    change: { outputLimit: 'max_completion_tokens' },
    says: 'with max_completion_tokens',
  },
  // The output that was asked for counts against the window, so giving that up comes before shortening the input.
  {
    complaint: /max_(completion_|output_)?tokens|in the (completion|output)|output tokens/i,
    appliesTo: limitsOutput,
    change: { outputLimit: 'none' },
    says: 'with no limit on the output',
  },
  {
    complaint: /temperature/i,
    change: { temperature: undefined },
    says: "at the service's own temperature",
  },
  {
    complaint: /stream_options|include_usage/,
    appliesTo: isChat,
    change: { asksForUsage: false },
    says: 'without stream_options',
  },
  {
    complaint:
      /reasoning_content.{0,80}(passed back|missing|required)|missing.{0,20}reasoning_content/i,
    change: { reasoning: 'always' },
    says: 'with reasoning_content on every tool turn',
  },
  {
    complaint:
      /(unsupported|not (permitted|supported|allowed)|unknown|unrecognized|extra_forbidden).{0,200}reasoning_(content|details)|reasoning_(content|details).{0,80}(unsupported|not (permitted|supported|allowed))|encrypted.content/is,
    change: { reasoning: 'never' },
    says: 'without earlier reasoning',
  },
  {
    complaint: /thought.signature/i,
    appliesTo: isChat,
    change: { excusesUnsignedCalls: true },
    says: 'with unsigned calls marked as such',
  },
  {
    complaint: /role .?user.? after role .?tool|roles must alternate/i,
    appliesTo: isChat,
    change: { alternatesRoles: true },
    says: 'with strictly alternating roles',
  },
];

/** The change that would answer this complaint, unless it has been made already. */
export function adjustmentFor(
  complaint: string,
  request: ModelRequest,
  dialect: Dialect,
): Adjustment | undefined {
  const changes = (change: Partial<Dialect>): boolean =>
    Object.entries(change).some(([key, value]) => dialect[key as keyof Dialect] !== value);
  return ADJUSTMENTS.find(
    (each) =>
      each.complaint.test(complaint) &&
      (each.appliesTo?.(request, dialect) ?? true) &&
      changes(each.change),
  );
}
