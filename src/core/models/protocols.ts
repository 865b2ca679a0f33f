import { UsageError } from '../domain/errors';
import { chat } from './chat';
import type { Vendor } from './endpoint';
import type { Protocol } from './protocol-types';
import { responses } from './responses';

const PROTOCOLS: Protocol[] = [chat, responses];

/** The values of the `api` option. */
export const PROTOCOL_NAMES: string[] = PROTOCOLS.map(({ name }) => name);

export function protocolNamed(name: string): Protocol {
  const protocol = PROTOCOLS.find((each) => each.name === name);
  if (protocol) return protocol;
  throw new UsageError(`There is no API "${name}". Choose one of ${PROTOCOL_NAMES.join(', ')}.`);
}

/** Nearly every server and gateway speaks Chat Completions. */
export function defaultProtocol(vendor: Vendor | undefined): Protocol {
  if (!vendor) return chat;
  return PROTOCOLS.find(({ defaultFor }) => defaultFor === vendor) ?? chat;
}
