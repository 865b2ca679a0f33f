import { ModelError, type ModelErrorKind, type ReasoningLevel } from '../domain/model';
import type { Service } from './endpoint';
import { isObject, parseServiceJson } from './service-json';

/** No more of a refusal than this is read. */
export const FAILURE_BODY_SIZE = 256 * 1024;

/** A service's refusal, whether it came as an HTTP status or inside a 200. */
export class ServiceFailure extends Error {
  readonly body: string;

  constructor(
    body: string,
    readonly status?: number,
    readonly headers?: Headers,
  ) {
    super('The model service refused the request.');
    this.body = body.slice(0, FAILURE_BODY_SIZE);
  }
}

/** A refusal is of this kind if its body matches, or else if it has one of the statuses. */
interface Sign {
  kind: ModelErrorKind;
  body?: RegExp;
  statuses?: number[];
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}

const OVERFLOW = anyOf(
  'context_length_exceeded',
  'exceed_context_size',
  'maximum (context|prompt|model) length',
  '(prompt|input) is too long',
  'request too large',
  'exceed(s|ed|ing)? (the )?(model.s )?(available |maximum )?context',
  'context (length|size|window) (has been )?exceeded',
  'context length of only',
  'exceeds the maximum number of tokens',
  '(greater|longer) than the (model.s )?context length',
  'reduce the length of the messages',
);
const NO_CREDIT = anyOf(
  'insufficient_quota',
  'credit_balance_exhausted',
  '_spend_limit_exceeded',
  'billing_hard_limit',
  'credit balance is too low',
  'reached your specified (workspace )?API usage limits',
);
const WRONG_KEY = anyOf(
  'invalid_api_key',
  'authentication_error',
  'API_KEY_INVALID',
  'API key not valid',
  'pass a valid API key',
);

/** The first match decides. Bodies come first, since one status can mean several things. */
const SIGNS: Sign[] = [
  { kind: 'quota', body: NO_CREDIT },
  // Gemini says the same of a limit for the minute, and adds its status.
  { kind: 'quota', body: /^(?!.*RESOURCE_EXHAUSTED).*exceeded your current quota/s },
  // No wait that a run could afford renews a quota for the day, or one of nothing.
  { kind: 'quota', body: /PerDayPer|free-models-per-day|Quota exceeded.*\blimit: 0\b/s },
  { kind: 'context-overflow', body: OVERFLOW },
  { kind: 'auth', body: WRONG_KEY },
  { kind: 'not-found', body: /model_not_found|model_not_supported|not a valid model ID/i },
  { kind: 'rate-limit', body: /rate_limit_(exceeded|error)/i },
  // The model wrote a call that the server could not parse, and may do better next time.
  {
    kind: 'interrupted',
    body: /tool_use_failed|error parsing tool call|Failed to parse (input|tool call)/i,
  },
  // llama.cpp answers 500 to requests that no retry can mend.
  { kind: 'bad-request', body: /--jinja|Jinja Exception|roles must alternate|mmproj/i },
  { kind: 'auth', statuses: [401, 403, 407] },
  { kind: 'quota', statuses: [402] },
  { kind: 'not-found', statuses: [301, 302, 303, 307, 308, 404, 405, 501] },
  { kind: 'context-overflow', statuses: [413] },
  { kind: 'rate-limit', statuses: [429] },
  { kind: 'server', statuses: [408, 409, 425] },
];

const WORDING: Partial<Record<ModelErrorKind, { cause: string; advice?: string }>> = {
  auth: { cause: 'refused access', advice: 'Check the API key.' },
  quota: {
    cause: 'says that the quota or credit is used up',
    advice: 'Add credit, or choose another model.',
  },
  'not-found': { cause: 'has no such model or path' },
  'context-overflow': { cause: 'says that the input is too long for the model' },
  'rate-limit': { cause: 'is limiting the rate of requests' },
  'bad-request': { cause: 'rejected the request' },
};

/** How an overflow error names the size of the window. */
const WINDOW_SIZES = [
  /"n_ctx": ?(\d+)/,
  /(?:context|prompt|model) (?:length|window|size) (?:is|of)(?: only)? (\d+)/i,
  /context length \((\d+) tokens\)/,
  /(\d+) maximum context length/i,
  /tokens > (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /tokens allowed \((\d+)\)/,
  /\bLimit:? (\d+), Requested/,
];

/** A shorter key is a placeholder for a local server, and would match ordinary words. */
const SHORTEST_KEY = 8;
const LONGEST_DETAIL = 600;

/** What the user chose, for a message to name. */
interface Choice {
  model?: string;
  level?: ReasoningLevel;
}

/** Names what went wrong at the service. What follows from it is for `recoveryFor` to say. */
export function classify(
  failure: ServiceFailure,
  { baseUrl, apiKey }: Service,
  choice: Choice = {},
): ModelError {
  const refusal = readRefusal(failure);
  const kind = kindOf(refusal);
  const { cause, advice = adviceOn(choice, kind, refusal) } = WORDING[kind] ?? { cause: 'failed' };
  const status = refusal.status ? ` (HTTP ${refusal.status})` : '';
  const detail = asSentence(withoutKey(redirectIn(failure) ?? refusal.message, apiKey));

  const sentences = [`The model service at ${baseUrl} ${cause}${status}.`];
  if (detail) sentences.push(detail);
  if (advice) sentences.push(advice);
  return new ModelError(kind, sentences.join(' '), {
    retryAfterMs: retryAfterMs(failure),
    contextWindow: kind === 'context-overflow' ? windowNamedIn(failure.body) : undefined,
  });
}

function adviceOn(
  { model, level }: Choice,
  kind: ModelErrorKind,
  { complaint }: Refusal,
): string | undefined {
  if (kind === 'not-found') {
    const name = model ? `the model name "${model}"` : 'the model name';
    return `Check ${name} and the base URL, which usually ends in /v1.`;
  }
  if (kind === 'bad-request' && level && /effort|reasoning|thinking/i.test(complaint)) {
    return `The reasoning level is "${level}": choose another, or start again without one.`;
  }
  return undefined;
}

/** What the service said, without the parts that echo our own request. */
export function complaintIn(failure: ServiceFailure): string {
  return readRefusal(failure).complaint;
}

interface Refusal {
  /** For the user. */
  message: string;
  /** The message with the codes and types that came with it, for matching. */
  complaint: string;
  status?: number;
}

function kindOf({ complaint, status = 0 }: Refusal): ModelErrorKind {
  const sign = SIGNS.find(
    ({ body, statuses }) => body?.test(complaint) ?? statuses?.includes(status),
  );
  if (sign) return sign.kind;
  return status >= 400 && status < 500 ? 'bad-request' : 'server';
}

const MESSAGE_KEYS = ['error', 'message', 'detail', 'msg', 'metadata', 'raw'];
const LABEL_KEYS = [
  'type',
  'code',
  'status',
  'param',
  'loc',
  'reason',
  'details',
  'violations',
  'quotaId',
];
const DEEPEST_FIELD = 8;
const MOST_ARRAY_MEMBERS = 16;

function readRefusal({ body, status }: ServiceFailure): Refusal {
  const json = parseServiceJson(body);
  const values = json === undefined ? [withoutMarkup(body)] : valuesUnder(json, MESSAGE_KEYS);
  const texts = new Set(values.filter((value) => typeof value === 'string'));
  const message = [...texts].join(': ') || body;
  const labels = valuesUnder(json, [...MESSAGE_KEYS, ...LABEL_KEYS]);
  // Inside a 200, the status that the failure would have had is its code.
  const code = labels.map(Number).find(isErrorStatus);
  return { message, complaint: `${labels.join(' ')} ${message}`, status: status ?? code };
}

function isErrorStatus(value: number): boolean {
  return Number.isInteger(value) && value >= 400 && value < 600;
}

/** The strings and numbers under these keys, however they are nested. */
function valuesUnder(value: unknown, keys: string[], depth = 0): (string | number)[] {
  if (typeof value === 'string' || typeof value === 'number') return [value];
  if (depth > DEEPEST_FIELD) return [];
  if (Array.isArray(value)) {
    const members = value.slice(0, MOST_ARRAY_MEMBERS);
    return members.flatMap((member) => valuesUnder(member, keys, depth + 1));
  }
  if (!isObject(value)) return [];
  return keys.flatMap((key) => valuesUnder(value[key], keys, depth + 1));
}

/** A gateway's error page is told by its title. */
function withoutMarkup(body: string): string {
  const title = /<title>([^<]*)/i.exec(body)?.[1];
  return title ?? body.replace(/<[^<>]*>/g, ' ');
}

function redirectIn({ headers }: ServiceFailure): string | undefined {
  const location = headers?.get('location');
  if (!location) return undefined;
  const withoutQuery = location.replace(/\?.*/, '');
  return `It redirects to ${withoutQuery}`;
}

function withoutKey(text: string, apiKey: string | undefined): string {
  if (!apiKey || apiKey.length < SHORTEST_KEY) return text;
  return text.replaceAll(apiKey, '[key]');
}

function asSentence(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (line.length > LONGEST_DETAIL) return `${line.slice(0, LONGEST_DETAIL)}…`;
  if (line === '' || /[.!?]$/.test(line)) return line;
  return `${line}.`;
}

function windowNamedIn(text: string): number | undefined {
  const sizes = WINDOW_SIZES.map((pattern) => Number(pattern.exec(text)?.[1]));
  return sizes.find((size) => size > 0 && Number.isSafeInteger(size));
}

const GEMINI_RETRY_DELAY = /"retryDelay": ?"([\d.]+)s"/;

function retryAfterMs({ headers, body }: ServiceFailure): number | undefined {
  const retryAfter = headers?.get('retry-after') ?? '';
  const waits = [
    numberIn(headers?.get('retry-after-ms')),
    numberIn(retryAfter) * 1000,
    msUntil(retryAfter),
    numberIn(GEMINI_RETRY_DELAY.exec(body)?.[1]) * 1000,
  ];
  // NaN marks a way that the service did not use.
  return waits.find((ms) => ms >= 0);
}

function numberIn(text: string | null | undefined): number {
  return text ? Number(text) : NaN;
}

function msUntil(httpDate: string): number {
  if (!httpDate.endsWith('GMT')) return NaN;
  return Math.max(0, Date.parse(httpDate) - Date.now());
}
