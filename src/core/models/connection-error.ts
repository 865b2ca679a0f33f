import { codeOf, messageOf } from '../domain/errors';
import { ModelError } from '../domain/model';

const DROPPED = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT))/;

const DEEPEST_CAUSE = 5;

const ADVICE = [
  {
    sign: /certificate|CERT/,
    text:
      'If it uses a private certificate authority, ' +
      "name that authority's PEM file in NODE_EXTRA_CA_CERTS.",
  },
  {
    sign: /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/,
    text: 'It does not seem to speak TLS: try http://.',
  },
  { sign: /proxy/i, text: 'Check the proxy settings.' },
  { sign: /ECONNREFUSED/, text: 'Check that the server is running, and the base URL.' },
];

/** For a failure below HTTP, which fetch reports as "fetch failed", with the reason as a cause. */
export function connectionError(
  error: unknown,
  baseUrl: string,
  answerHadBegun: boolean,
): ModelError {
  const cause = rootCause(error);
  const code = codeOf(cause) ?? '';
  const [firstLine = ''] = messageOf(cause).trim().split('\n', 1);
  const reason = firstLine.includes(code) ? firstLine : `${code} ${firstLine}`.trim();
  // The name counts too: a host's fetch throws a `ProxyError`, whatever its message says.
  const signs = cause instanceof Error ? `${cause.name} ${reason}` : reason;
  if (answerHadBegun || DROPPED.test(code)) {
    return new ModelError(
      'interrupted',
      `The connection to the model service at ${baseUrl} broke (${reason}).`,
    );
  }
  return new ModelError(
    'unreachable',
    `Could not reach the model service at ${baseUrl} (${reason}). ${adviceFor(signs)}`,
  );
}

function adviceFor(signs: string): string {
  const advice = ADVICE.find(({ sign }) => sign.test(signs));
  return advice?.text ?? 'Check the base URL, the network and any proxy.';
}

function rootCause(error: unknown, depth = 0): unknown {
  const cause = causeOf(error);
  return cause && depth < DEEPEST_CAUSE ? rootCause(cause, depth + 1) : error;
}

function causeOf(error: unknown): unknown {
  if (error instanceof AggregateError) return error.errors[0];
  return error instanceof Error ? error.cause : undefined;
}
