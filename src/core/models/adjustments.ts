import type { ModelRequest } from '../domain/model';
import type { Dialect } from './dialect';

export interface Adjustment {
  change: Partial<Dialect>;
  /** Completes "…, which goes again". */
  description: string;
}

interface Rule {
  complaint: RegExp;
  /** Absent: it applies to every request. */
  appliesTo?: (request: ModelRequest, dialect: Dialect) => boolean;
  change: Partial<Dialect> | ((found: RegExpExecArray, dialect: Dialect) => Partial<Dialect>);
  description: string;
}

const isMessages = (_request: ModelRequest, dialect: Dialect): boolean =>
  dialect.api === 'anthropic';
const limitsOutput = (request: ModelRequest, dialect: Dialect): boolean =>
  request.maxOutputTokens !== undefined && !isMessages(request, dialect);
const replaysReasoning = ({ items }: ModelRequest): boolean =>
  items.some((item) => item.role === 'assistant' && item.opaque);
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

/** The bare word, and not the start of "reasoning effort". */
const PLAIN_REASONING = '\\breasoning\\b(?!.effort)';
const REFUSES_EARLIER_REASONING = new RegExp(
  [
    `(${REFUSED}|unknown|unrecognized|extra_forbidden).{0,200}${PLAIN_REASONING}`,
    `${PLAIN_REASONING}.{0,80}(${REFUSED})`,
    'invalid .?(signature|data).? in .?(redacted_)?thinking',
    'thinking.? blocks.{0,80}cannot be modified',
  ].join('|'),
  'is',
);

const NAMES_OUTPUT = /max_(completion_|output_)?tokens|in the (completion|output)|output tokens/i;
const LEAST_OUTPUT_TOKENS = 4000;

/** A quarter, unless that would leave too little for an edit. */
function lowered(tokens: number): number {
  return Math.min(tokens, Math.max(LEAST_OUTPUT_TOKENS, Math.floor(tokens / 4)));
}

const MESSAGES_RULES: Rule[] = [
  {
    complaint: /max_tokens(?:: \d+ > |.{0,80}(?:\[1, ?|<= ?|at most |or equal to .?))(\d+)/i,
    appliesTo: isMessages,
    change: ([, most]) => ({ mostOutputTokens: Number(most) }),
    description: 'with a lower limit on the output',
  },
  // The limit counts against the window, and this API cannot do without one.
  {
    complaint: NAMES_OUTPUT,
    appliesTo: isMessages,
    change: (_found, { mostOutputTokens }) => ({ mostOutputTokens: lowered(mostOutputTokens) }),
    description: 'with a lower limit on the output',
  },
  {
    complaint:
      /adaptive thinking is not|tag .adaptive|thinking.type.{0,60}enabled|not support the effort parameter|output_config: Extra/i,
    appliesTo: (request, dialect) =>
      isMessages(request, dialect) && dialect.thinking === 'adaptive' && dialect.level !== 'none',
    change: { thinking: 'budget' },
    description: 'with a budget for thinking',
  },
  // A level that the user asked for is not dropped in silence.
  {
    complaint: new RegExp(`not support.{0,20}thinking|thinking.{0,40}(${REFUSED})`, 'i'),
    appliesTo: (request, dialect) => isMessages(request, dialect) && dialect.level === undefined,
    change: { thinking: 'unsaid' },
    description: 'without thinking',
  },
  // Older models cannot go on thinking once the thinking of the turn in progress is gone.
  {
    complaint: /Expected .?thinking.? or .?redacted_thinking/,
    appliesTo: isMessages,
    change: { thinking: 'unsaid', reasoning: 'never' },
    description: 'without thinking',
  },
];

/** A gateway hides who is behind it, so a dialect is learnt from refusals too. First match wins. */
const RULES: Rule[] = [
  {
    complaint: /v1\/responses|only .{0,40}Responses API|chatCompletion operation does not work/i,
    change: { api: 'responses' },
    description: 'through the Responses API',
  },
  {
    complaint: /max_tokens.{0,80}(use|instead).{0,20}max_completion_tokens/i,
    appliesTo: (request, dialect) =>
      limitsOutput(request, dialect) && dialect.outputLimit === 'max_tokens',
    change: { outputLimit: 'max_completion_tokens' },
    description: 'with max_completion_tokens',
  },
  // The output limit counts against the window, so it is given up before the input is shortened.
  {
    complaint: NAMES_OUTPUT,
    appliesTo: limitsOutput,
    change: { outputLimit: 'none' },
    description: 'with no limit on the output',
  },
  {
    complaint: /temperature/i,
    change: { temperature: undefined },
    description: "at the service's own temperature",
  },
  ...MESSAGES_RULES,
  {
    complaint: /cache_control/,
    change: { asksForCache: false },
    description: 'without asking for the cache',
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
    complaint: REFUSES_EARLIER_REASONING,
    appliesTo: replaysReasoning,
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
  for (const rule of RULES) {
    const found = rule.complaint.exec(complaint);
    if (!found || rule.appliesTo?.(request, dialect) === false) continue;
    const change = typeof rule.change === 'function' ? rule.change(found, dialect) : rule.change;
    if (!isAlreadyMade(change, dialect)) return { change, description: rule.description };
  }
  return undefined;
}

function isAlreadyMade(change: Partial<Dialect>, dialect: Dialect): boolean {
  return Object.entries(change).every(([key, value]) => dialect[key as keyof Dialect] === value);
}
