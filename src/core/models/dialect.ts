import type { ModelRequest } from '../domain/model';
import type { Vendor } from './endpoint';

/** What one service wants done differently from another. */
export interface Dialect {
  /** The protocol's name. */
  api: string;
  outputLimit: 'max_tokens' | 'max_completion_tokens' | 'none';
  asksForUsage: boolean;
  /** Only ever the user's: many reasoning models refuse one. */
  temperature?: number;
  /** Whether earlier reasoning is sent back. `always` sends an empty text where there is none. */
  reasoning: 'as-issued' | 'always' | 'never';
  /** Marks calls that another model made, which have no thought signature. */
  marksUnsignedCalls: boolean;
  /** A user message may follow neither a tool result nor another user message. */
  alternatesRoles: boolean;
}

type Quirks = Omit<Dialect, 'api' | 'temperature'>;

const USUAL_QUIRKS: Quirks = {
  outputLimit: 'max_tokens',
  asksForUsage: true,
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
export function knownDialect(vendor: Vendor | undefined): Quirks {
  return vendor ? { ...USUAL_QUIRKS, ...VENDOR_QUIRKS[vendor] } : USUAL_QUIRKS;
}

export interface Adjustment {
  complaint: RegExp;
  /** Absent: it applies to every request. */
  appliesTo?: (request: ModelRequest, dialect: Dialect) => boolean;
  change: Partial<Dialect>;
  /** Completes "…, which goes again". */
  description: string;
}

const limitsOutput = (request: ModelRequest): boolean => request.maxOutputTokens !== undefined;
const isChat = (_request: ModelRequest, dialect: Dialect): boolean => dialect.api === 'chat';

const REFUSED = 'unsupported|not (permitted|supported|allowed)';
const REASONING_FIELD = 'reasoning_(content|details)';
const REFUSES_REASONING = new RegExp(
  [
    `(${REFUSED}|unknown|unrecognized|extra_forbidden).{0,200}${REASONING_FIELD}`,
    `${REASONING_FIELD}.{0,80}(${REFUSED})`,
    'encrypted.content',
  ].join('|'),
  'is',
);

/** A gateway hides who is behind it, so a dialect is learnt from refusals too. First match wins. */
const ADJUSTMENTS: Adjustment[] = [
  {
    complaint: /v1\/responses|only .{0,40}Responses API/i,
    change: { api: 'responses' },
    description: 'through the Responses API',
  },
  {
    complaint: /max_tokens.{0,80}(use|instead).{0,20}max_completion_tokens/i,
    appliesTo: (request, dialect) => limitsOutput(request) && dialect.outputLimit === 'max_tokens',
    change: { outputLimit: 'max_completion_tokens' },
    description: 'with max_completion_tokens',
  },
  // The output limit counts against the window, so it is given up before the input is shortened.
  {
    complaint: /max_(completion_|output_)?tokens|in the (completion|output)|output tokens/i,
    appliesTo: limitsOutput,
    change: { outputLimit: 'none' },
    description: 'with no limit on the output',
  },
  {
    complaint: /temperature/i,
    change: { temperature: undefined },
    description: "at the service's own temperature",
  },
  {
    complaint: /stream_options|include_usage/,
    appliesTo: isChat,
    change: { asksForUsage: false },
    description: 'without stream_options',
  },
  {
    complaint:
      /reasoning_content.{0,80}(passed back|missing|required)|missing.{0,20}reasoning_content/i,
    change: { reasoning: 'always' },
    description: 'with reasoning_content on every tool turn',
  },
  {
    complaint: REFUSES_REASONING,
    change: { reasoning: 'never' },
    description: 'without earlier reasoning',
  },
  {
    complaint: /thought.signature/i,
    appliesTo: isChat,
    change: { marksUnsignedCalls: true },
    description: 'with unsigned calls marked as such',
  },
  {
    complaint: /role .?user.? after role .?tool|roles must alternate/i,
    appliesTo: isChat,
    change: { alternatesRoles: true },
    description: 'with strictly alternating roles',
  },
];

/** The change that would answer this complaint, unless it has been made already. */
export function adjustmentFor(
  complaint: string,
  request: ModelRequest,
  dialect: Dialect,
): Adjustment | undefined {
  return ADJUSTMENTS.find((adjustment) => {
    if (!adjustment.complaint.test(complaint)) return false;
    if (adjustment.appliesTo && !adjustment.appliesTo(request, dialect)) return false;
    return !isAlreadyMade(adjustment.change, dialect);
  });
}

function isAlreadyMade(change: Partial<Dialect>, dialect: Dialect): boolean {
  return Object.entries(change).every(([key, value]) => dialect[key as keyof Dialect] === value);
}
