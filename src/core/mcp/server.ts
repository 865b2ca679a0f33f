import { once } from 'node:events';
import type { Client, Tool } from '@modelcontextprotocol/client';
import { version } from '../../../package.json';
import type { ServerConfig } from '../domain/tool-servers';
import { hasEndedSession, isAnswer, reasonOf, refusesVersion } from './failures';
import { httpLink } from './http-link';
import type { Link, LinkEvents, Sdk } from './link';
import { programLink } from './program-link';
import { textOfResult } from './result-text';

interface Surroundings {
  workspace: string;
  fetch: typeof fetch;
  /** Takes the secrets out of what the server says. */
  blank(text: string): string;
  /** Called at most once. `why` is a clause, in part in the server's words. */
  onLost(why: string): void;
}

interface Deadline {
  signal: AbortSignal;
  seconds: number;
}

/** `cut-off`: no answer came, so the call may have had any part of its effect. */
export type CallOutcome = { ending: 'done' | 'failed'; text: string } | { ending: 'cut-off' };

/** More than this between two of our requests is a flood. */
const FLOOD = { megabytes: 32, strayMessages: 20_000 };
const MIB = 1024 * 1024;
/** We keep the time ourselves, so the SDK's limit is the longest that a timer takes. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** One MCP server, from its start to its end. None of its methods rejects. */
export class ToolServer {
  /** As the server listed them when it started. */
  tools: Tool[] = [];
  readonly #gone = new AbortController();
  #connection: { sdk: Sdk; link: Link; client: Client } | undefined;
  #closing: Promise<void> | undefined;
  #received = { bytes: 0, strayMessages: 0 };

  constructor(
    private readonly config: ServerConfig,
    private readonly surroundings: Surroundings,
  ) {}

  get name(): string {
    return this.config.name;
  }

  get isGone(): boolean {
    return this.#gone.signal.aborted;
  }

  async start(deadline: Deadline): Promise<void> {
    const sdk = await import('@modelcontextprotocol/client');
    try {
      this.tools = await this.#request(deadline, async (signal) => {
        const client = await this.#connect(sdk, signal);
        const { tools } = await client.listTools(undefined, { signal, timeout: NO_TIMEOUT_MS });
        return tools.map((tool) => this.#blanked(tool));
      });
    } catch (error) {
      if (!deadline.signal.aborted) this.#lose(reasonOf(sdk, error));
      await this.close();
    }
  }

  /** After a call that is cut off, the server is ended, so that it changes nothing later. */
  async call(
    name: string,
    args: Record<string, unknown>,
    deadline: Deadline,
  ): Promise<CallOutcome> {
    if (!this.#connection || this.isGone) {
      return { ending: 'failed', text: 'The server has stopped, so nothing was sent.' };
    }
    const { sdk, client } = this.#connection;
    const { surroundings } = this;
    const tool = this.tools.find((listed) => listed.name === name);
    // A result is only text for the model, so one that misses its schema is still of use.
    const toolDefinition = tool && { ...tool, outputSchema: undefined };
    const options = { toolDefinition, timeout: NO_TIMEOUT_MS };
    try {
      const result = await this.#request(deadline, (signal) =>
        client.callTool({ name, arguments: args }, { ...options, signal }),
      );
      const text = surroundings.blank(textOfResult(result));
      return { ending: result.isError ? 'failed' : 'done', text };
    } catch (error) {
      const reason = reasonOf(sdk, error);
      if (hasEndedSession(sdk, error)) this.#lose(reason);
      if (isAnswer(sdk, error)) return { ending: 'failed', text: surroundings.blank(reason) };
      if (!deadline.signal.aborted) this.#lose(reason);
      await this.close();
      return { ending: 'cut-off' };
    }
  }

  close(): Promise<void> {
    this.#gone.abort();
    this.#closing ??= this.#disconnect();
    return this.#closing;
  }

  async #disconnect(): Promise<void> {
    await this.#connection?.link.end();
    await this.#connection?.client.close().catch(() => undefined);
  }

  /** The older handshake comes first, since many servers do not survive a probe for the newer. */
  async #connect(sdk: Sdk, signal: AbortSignal): Promise<Client> {
    try {
      return await this.#shakeHands(sdk, 'legacy', signal);
    } catch (error) {
      if (!refusesVersion(sdk, error)) throw error;
      await this.#disconnect();
      return this.#shakeHands(sdk, 'auto', signal);
    }
  }

  async #shakeHands(sdk: Sdk, mode: 'legacy' | 'auto', signal: AbortSignal): Promise<Client> {
    const link = await this.#openLink(sdk);
    if (signal.aborted) await link.end();
    signal.throwIfAborted();

    const client = new sdk.Client(
      { name: 'proofloop', version },
      { versionNegotiation: { mode }, logger: {} },
    );
    client.onerror = () => this.#countStrayMessage();
    client.fallbackNotificationHandler = () => Promise.resolve(this.#countStrayMessage());
    this.#connection = { sdk, link, client };
    await client.connect(link.transport, { signal, timeout: NO_TIMEOUT_MS });
    return client;
  }

  async #openLink(sdk: Sdk): Promise<Link> {
    const { config, surroundings } = this;
    const events: LinkEvents = {
      onBytes: (count) => this.#countBytes(count),
      onLost: (why) => this.#lose(why),
    };
    if (config.type === 'stdio') return programLink(sdk, config, surroundings.workspace, events);
    return httpLink(sdk, config, surroundings.fetch, events);
  }

  /** Rejects at the deadline or when the server is lost, whether or not `work` heeds its signal. */
  async #request<Value>(
    deadline: Deadline,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const signal = AbortSignal.any([deadline.signal, this.#gone.signal]);
    signal.throwIfAborted();
    this.#received = { bytes: 0, strayMessages: 0 };
    const giveUp = (): void => this.#lose(`it gave no answer within ${deadline.seconds} s`);
    const ended = new AbortController();
    const timer = setTimeout(giveUp, deadline.seconds * 1000);
    try {
      const aborted = once(signal, 'abort', { signal: ended.signal }).then(() => {
        throw signal.reason;
      });
      return await Promise.race([work(signal), aborted]);
    } finally {
      ended.abort();
      clearTimeout(timer);
    }
  }

  /** The name stays, or the tool could not be called: a setting often lists the tools to offer. */
  #blanked(tool: Tool): Tool {
    const blankText = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? this.surroundings.blank(value) : value;
    return { ...(JSON.parse(JSON.stringify(tool), blankText) as Tool), name: tool.name };
  }

  #countBytes(count: number): void {
    this.#received.bytes += count;
    if (this.#received.bytes > FLOOD.megabytes * MIB) {
      this.#lose(`it sent a flood of more than ${FLOOD.megabytes} MiB`);
    }
  }

  #countStrayMessage(): void {
    this.#received.strayMessages += 1;
    if (this.#received.strayMessages > FLOOD.strayMessages) {
      this.#lose(`it sent a flood of more than ${FLOOD.strayMessages} messages`);
    }
  }

  #lose(why: string): void {
    if (this.isGone) return;
    void this.close();
    this.surroundings.onLost(this.surroundings.blank(why));
  }
}
