import { ModelError, type ModelErrorKind } from '../domain/model';
import type { Service } from './endpoint';
import { isObject, parseJson } from './json';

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

interface Sign {
  kind: ModelErrorKind;
  body?: RegExp;
  statuses?: number[];
}

const OVERFLOW = new RegExp(
  [
    'context_length_exceeded',
    'exceed_context_size',
    'maximum (context|prompt|model) length',
    '(prompt|input) is too long',
    'request too large',
    'exceed\\w* (the )?(model.s )?(available |maximum )?context',
    'context (length|size|window) (has been )?exceeded',
    'context length of only',
    'exceeds the maximum number of tokens',
    'greater than the context length',
    'reduce the length of the messages',
  ].join('|'),
  'i',
);

/** The first match decides. Bodies come before statuses, since one status can mean several things. */
const SIGNS: Sign[] = [
  {
    kind: 'quota',
    body: /insufficient_quota|credit_balance_exhausted|_spend_limit_exceeded|billing_hard_limit|credit balance is too low/i,
  },
  // Gemini says the same of a limit for the minute, and adds its status.
  { kind: 'quota', body: /^(?!.*RESOURCE_EXHAUSTED).*exceeded your current quota/s },
  { kind: 'context-overflow', body: OVERFLOW },
  {
    kind: 'auth',
    body: /invalid_api_key|authentication_error|API_KEY_INVALID|API key not valid|pass a valid API key/i,
  },
  { kind: 'not-found', body: /model_not_found|model_not_supported/i },
  { kind: 'rate-limit', body: /rate_limit_(exceeded|error)/i },
  // The model wrote a call that the server could not parse, and may do better next time.
  {
    kind: 'interrupted',
    body: /tool_use_failed|error parsing tool call|Failed to parse (input|tool call)/i,
  },
  // llama.cpp answers 500 to requests that no retry can mend.
  { kind: 'bad-request', body: /--jinja|Jinja Exception|roles must alternate/i },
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
  'not-found': {
    cause: 'has no such model or path',
    advice: 'Check the model name and the base URL, which usually ends in /v1.',
  },
  'context-overflow': { cause: 'says that the input is too long for the model' },
  'rate-limit': { cause: 'is limiting the rate of requests' },
  'bad-request': { cause: 'rejected the request' },
};

const WINDOW_SIZES = [
  /"n_ctx": ?(\d+)/,
  /(?:context|prompt|model) (?:length|window|size) (?:is|of)(?: only)? (\d+)/i,
  /(\d+) maximum context length/i,
  /tokens > (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /tokens allowed \((\d+)\)/,
  /\bLimit:? (\d+), Requested/,
];

/** Names what went wrong at the service. What follows from it is for `recoveryFor` to say. */
export function classify(failure: ServiceFailure, { baseUrl, apiKey }: Service): ModelError {
  const { said, status, searchable } = readBody(failure);
  const sign = SIGNS.find(
    ({ body, statuses }) => body?.test(searchable) ?? statuses?.includes(status ?? 0),
  );
  const kind = sign?.kind ?? (status && status >= 400 && status < 500 ? 'bad-request' : 'server');
  const { cause, advice } = WORDING[kind] ?? { cause: 'failed' };
  const location = failure.headers?.get('location');
  const detail = location ? `It redirects to ${location.replace(/\?.*/, '')}` : said;
  // A very short key is a placeholder for a local server, and would match ordinary words.
  const shown = apiKey && apiKey.length >= 8 ? detail.replaceAll(apiKey, '[key]') : detail;
  const opening = `The model service at ${baseUrl} ${cause}${status ? ` (HTTP ${status})` : ''}.`;
  const message = [opening, asSentence(shown), advice].filter(Boolean).join(' ');
  return new ModelError(kind, message, {
    retryAfterMs: retryAfterMs(failure),
    contextWindow: kind === 'context-overflow' ? windowNamedIn(failure.body) : undefined,
  });
}

/** What the service said, without the parts that echo our own request. */
export function wordsOf(failure: ServiceFailure): string {
  return readBody(failure).searchable;
}

const MESSAGE_KEYS = ['error', 'message', 'detail', 'msg', 'metadata', 'raw'];
const LABEL_KEYS = ['type', 'code', 'status', 'param', 'loc', 'reason', 'details'];

function readBody({ body, status }: ServiceFailure): {
  said: string;
  searchable: string;
  status?: number;
} {
  const json = parseJson(body);
  const messages =
    json === undefined
      ? [withoutMarkup(body)]
      : collect(json, MESSAGE_KEYS).filter((value) => typeof value === 'string');
  const labels = collect(json, [...MESSAGE_KEYS, ...LABEL_KEYS]);
  const said = [...new Set(messages)].join(': ') || body;
  // Inside a 200, the status that the failure would have had is its code.
  const code = labels
    .map(Number)
    .find((value) => Number.isInteger(value) && value >= 400 && value < 600);
  return { said, searchable: `${labels.join(' ')} ${said}`, status: status ?? code };
}

/** The strings and numbers under these keys, however they are nested. */
function collect(value: unknown, keys: string[], depth = 0): (string | number)[] {
  if (typeof value === 'string' || typeof value === 'number') return [value];
  if (depth > 8) return [];
  if (Array.isArray(value))
    return value.slice(0, 16).flatMap((member) => collect(member, keys, depth + 1));
  return isObject(value) ? keys.flatMap((key) => collect(value[key], keys, depth + 1)) : [];
}

/** A gateway's error page is told by its title. */
function withoutMarkup(body: string): string {
  return /<title>([^<]*)/i.exec(body)?.[1] ?? body.replace(/<[^<>]*>/g, ' ');
}

function asSentence(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (line.length > 600) return `${line.slice(0, 600)}…`;
  return /[.!?]$|^$/.test(line) ? line : `${line}.`;
}

function windowNamedIn(text: string): number | undefined {
  return WINDOW_SIZES.map((pattern) => Number(pattern.exec(text)?.[1])).find(
    (size) => size > 0 && Number.isSafeInteger(size),
  );
}

function retryAfterMs({ headers, body }: ServiceFailure): number | undefined {
  const header = headers?.get('retry-after') || 'none';
  const candidates = [
    Number(headers?.get('retry-after-ms') || 'none'),
    Number(header) * 1000,
    /GMT$/.test(header) ? Math.max(0, Date.parse(header) - Date.now()) : NaN,
    Number(/"retryDelay": ?"([\d.]+)s"/.exec(body)?.[1]) * 1000, // Gemini's
  ];
  return candidates.find((ms) => ms >= 0);
}
