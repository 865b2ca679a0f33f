import type { ModelReply, ModelRequest } from '../domain/model';
import type { Dialect } from './dialect';
import type { Service, Vendor } from './endpoint';

/** One way of talking to a model. Each has a folder here, and a place in `protocols.ts`. */
export interface Protocol {
  /** The value of the `api` option. Journals store it. */
  name: string;
  /** The service that gets this protocol unless the user names another. */
  defaultFor?: Vendor;
  newSender(target: Target): Sender;
  newReader(target: Target, onText: (delta: string) => void): ReplyReader;
  /** Asks for the list of models, with that `fetch`. */
  requestModels(service: Service, fetch: typeof globalThis.fetch): Promise<unknown>;
}

/** The model that a protocol talks to. */
export interface Target {
  service: Service;
  model: string;
  dialect: Dialect;
  /** Marks a reply's opaque data, which may go back only to the model that issued it. */
  issuer: string;
}

/** Makes one HTTP request with that `fetch`, which takes care of silence, refusals and aborts. */
export type Sender = (request: ModelRequest, fetch: typeof globalThis.fetch) => Promise<unknown>;

/** Builds one reply from its events. */
export interface ReplyReader {
  /**
   * Takes an event of a stream, or the whole answer of a server that does not stream.
   * Throws if it reports a failure.
   */
  take(event: Record<string, unknown>): void;
  /** The service has said that the reply is over. Until then, nothing in it may be used. */
  readonly ended: boolean;
  reply(): ModelReply;
}
