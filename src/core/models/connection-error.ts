import { codeOf, messageOf } from '../domain/errors';
import { ModelError } from '../domain/model';

const DROPPED = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT))/;

const ADVICE: [RegExp, string][] = [
  [
    /certificate|CERT/,
    "If it uses a private certificate authority, name that authority's PEM file in NODE_EXTRA_CA_CERTS.",
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, 'It does not seem to speak TLS: try http://.'],
  [/proxy/i, 'Check the proxy settings.'],
  [/ECONNREFUSED/, 'Check that the server is running, and the base URL.'],
];

/** For a failure below HTTP, which fetch reports as "fetch failed" with the reason some causes down. */
export function connectionError(
  error: unknown,
  baseUrl: string,
  answerHadBegun: boolean,
): ModelError {
  const cause = rootCause(error);
  const code = codeOf(cause) ?? '';
  const message = messageOf(cause).trim().split('\n', 1)[0] ?? '';
  const reason = message.includes(code) ? message : `${code} ${message}`.trim();
  if (answerHadBegun || DROPPED.test(code))
    return new ModelError(
      'interrupted',
      `The connection to the model service at ${baseUrl} broke (${reason}).`,
    );
  const advice =
    ADVICE.find(([sign]) => sign.test(reason))?.[1] ??
    'Check the base URL, the network and any proxy.';
  return new ModelError(
    'unreachable',
    `Could not reach the model service at ${baseUrl} (${reason}). ${advice}`,
  );
}

function rootCause(error: unknown, depth = 0): unknown {
  const inner: unknown =
    error instanceof AggregateError
      ? error.errors[0]
      : error instanceof Error
        ? error.cause
        : undefined;
  return inner && depth < 5 ? rootCause(inner, depth + 1) : error;
}
