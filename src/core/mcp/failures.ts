// What the errors of the SDK and of the network say about a server.
import { codeOf, messageOf } from '../domain/errors';
import { shortened } from '../util/wording';
import type { Sdk } from './link';

export const HUNG_UP = 'it hung up without an answer';
const UNSUPPORTED_PROTOCOL_VERSION = -32022;
const LONGEST_DETAIL = 300;

/** Over HTTP, the protocol's error is only the text of the answer. */
export function refusesVersion(sdk: Sdk, error: unknown): boolean {
  if (error instanceof sdk.ProtocolError) return error.code === UNSUPPORTED_PROTOCOL_VERSION;
  return messageOf(error).includes(String(UNSUPPORTED_PROTOCOL_VERSION));
}

/** The server has dealt with the call, though not as we hoped. */
export function isAnswer(sdk: Sdk, error: unknown): boolean {
  if (error instanceof sdk.SdkHttpError) return error.status < 500;
  return error instanceof sdk.ProtocolError || isMalformedAnswer(sdk, error);
}

/** As after a restart. The call was not carried out, and no later one would be. */
export function hasEndedSession(sdk: Sdk, error: unknown): boolean {
  return error instanceof sdk.SdkHttpError && error.status === 404;
}

/** A clause, or the server's own words. */
export function reasonOf(sdk: Sdk, error: unknown): string {
  if (error instanceof sdk.SdkHttpError) return `it answered HTTP ${error.status}`;
  if (isMalformedAnswer(sdk, error)) {
    const detail = shortened(messageOf(error).replace(/\s+/g, ' '), LONGEST_DETAIL);
    return `it answered, but not in the protocol's form (${detail})`;
  }
  // Node's fetch says only "fetch failed".
  const cause = (error instanceof TypeError ? error.cause : undefined) ?? error;
  return codeOf(cause) === 'ECONNRESET' ? HUNG_UP : messageOf(cause);
}

function isMalformedAnswer(sdk: Sdk, error: unknown): boolean {
  return error instanceof sdk.SdkError && error.code === sdk.SdkErrorCode.InvalidResult;
}
