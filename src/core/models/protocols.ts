import { UsageError } from '../domain/errors';
import { anthropic } from './anthropic';
import { chat } from './chat';
import type { Vendor } from './endpoint';
import type { Protocol } from './protocol-types';
import { responses } from './responses';

const PROTOCOLS: Protocol[] = [chat, responses, anthropic];

/** The values of the `api` option. */
export const PROTOCOL_NAMES: string[] = PROTOCOLS.map(({ name }) => name);

export function protocolNamed(name: string): Protocol {
  const protocol = PROTOCOLS.find((each) => each.name === name);
  if (protocol) return protocol;
  throw new UsageError(`There is no API "${name}". Choose one of ${PROTOCOL_NAMES.join(', ')}.`);
}

/** The one that the user names, or else the one that suits the service. */
export function protocolFor(api: string | undefined, vendor: Vendor | undefined): Protocol {
  return api === undefined ? defaultProtocol(vendor) : protocolNamed(api);
}

/** Nearly every server and gateway speaks Chat Completions. */
function defaultProtocol(vendor: Vendor | undefined): Protocol {
  if (!vendor) return chat;
  return PROTOCOLS.find(({ defaultFor }) => defaultFor === vendor) ?? chat;
}
