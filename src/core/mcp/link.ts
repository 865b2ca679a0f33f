import type * as McpSdk from '@modelcontextprotocol/client';

export type Sdk = typeof McpSdk;

/** What a transport tells the server's owner, beside the protocol's messages. */
export interface LinkEvents {
  /** The server sent this many bytes, on any channel. */
  onBytes(count: number): void;
  /** It is of no more use. `why` is a clause: "it exited with status 1". */
  onLost(why: string): void;
}

/** The way to one server. */
export interface Link {
  transport: McpSdk.Transport;
  /** Ends the process or the session. It never rejects. */
  end(): Promise<void>;
}
