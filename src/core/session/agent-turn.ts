import { join } from 'node:path';
import type { SnapshotId } from '../domain/files';
import type { RunOptions } from '../domain/options';
import type { Host } from '../domain/ports';
import type { RunResult } from '../domain/result';
import type { UserDecisions } from '../domain/session';
import type { Store } from '../journal';
import { baseOfCommitsSince } from '../workspace';
import { mendableChecks } from './agent-check';
import { DEFAULT_REVISION } from './check-base';
import { startCheck } from './start';
import * as rules from './stop-rules';
import { openHandle, storeOf, type WorkspaceHandle } from './workspace-handle';

interface TurnRequest {
  /** Where the hook is set up. A turn is remembered there, since it may end in another worktree. */
  project: string;
  /** Where the agent works now. */
  root: string;
  /** The agent's own id for it. */
  conversation: string;
  wasSentBack: boolean;
  /** Files that are no part of the agent's change. */
  leftOut: string[];
}

interface StopRequest {
  base?: string;
  options: Partial<RunOptions>;
  decisions: UserDecisions;
  fresh?: boolean;
  signal: AbortSignal;
}

interface StopAnswer {
  result: RunResult;
  sendsBack: boolean;
}

/** One turn of another agent, as its hooks report it. Each hook is a process of its own. */
export class AgentTurn {
  private constructor(
    private readonly host: Host,
    private readonly handle: WorkspaceHandle,
    private readonly projectStore: Store,
    private readonly turn: TurnRequest,
  ) {}

  static async open(host: Host, turn: TurnRequest): Promise<AgentTurn> {
    const { store } = await storeOf(host, turn.project);
    return new AgentTurn(host, await openHandle(host, turn.root), store, turn);
  }

  /** Notes the files as the agent finds them. */
  async begin(): Promise<void> {
    const { workspace } = this.handle;
    const version = await this.#versionOf(await workspace.snapshot());
    const commit = await workspace.commitOf(DEFAULT_REVISION).catch(() => undefined);
    const start = { version, commit, time: Date.now() };
    await this.#remember((memory) => rules.afterTurnStart(memory, this.turn.conversation, start));
  }

  /** Ends the turn with no judgement. */
  pass(): Promise<void> {
    return this.#remember((memory) => rules.afterLettingStop(memory, this.turn));
  }

  /** Undefined where there is nothing new to say. No run is stored then. */
  async end(request: StopRequest): Promise<StopAnswer | undefined> {
    const { options, decisions, fresh, signal } = request;
    const { root, conversation, wasSentBack, leftOut } = this.turn;
    const { workspace } = this.handle;
    const version = await this.#versionOf(await workspace.snapshot());
    const isNews = rules.isNews(await this.#recall(), { conversation, version, wasSentBack });
    const base = isNews ? await this.#baseOfChange(version, request.base) : undefined;
    if (base === undefined) {
      await this.pass();
      return undefined;
    }

    const check = { root, base, leftOut, options, signal, keepsWaivers: true };
    const session = await startCheck(this.host, check);
    const result = await session.verify({ signal, fresh, decisions });
    signal.throwIfAborted();
    // The tests may have written files.
    const judged = await this.#versionOf(session.state.snapshot);
    const stop = { conversation, version: judged, wasSentBack };
    const sendsBack =
      mendableChecks(result).length > 0 && rules.maySendBack(await this.#recall(), stop);
    // Before the answer: a block that could not be counted is never given.
    await this.#remember((memory) =>
      sendsBack
        ? rules.afterSendingBack(memory, stop)
        : rules.afterLettingStop(memory, stop, judged),
    );
    return { result, sendsBack };
  }

  /** The revision to measure from. Undefined if the files are as it has them. */
  async #baseOfChange(version: string, named = DEFAULT_REVISION): Promise<string | undefined> {
    const base = named === DEFAULT_REVISION ? await this.#commitBeforeTurn() : named;
    const atBase = await this.#versionOf(await this.handle.workspace.snapshotOfRevision(base));
    return atBase === version ? undefined : base;
  }

  /** What an agent commits in its turn is still its change. What it pulls is not. */
  async #commitBeforeTurn(): Promise<string> {
    const start = rules.startOfTurn(await this.#recall(), this.turn);
    return (start && (await baseOfCommitsSince(this.turn.root, start))) ?? DEFAULT_REVISION;
  }

  #versionOf(snapshot: SnapshotId): Promise<string> {
    return this.handle.workspace.derive(
      snapshot,
      new Map(this.turn.leftOut.map((path) => [path, null])),
    );
  }

  get #memoryPath(): string {
    return join(this.projectStore.folder, 'stop-hook.json');
  }

  async #recall(): Promise<rules.StopMemory> {
    const stored = await this.projectStore.readJson(this.#memoryPath, rules.stopMemorySchema);
    return stored ?? rules.NO_STOPS;
  }

  async #remember(change: (memory: rules.StopMemory) => rules.StopMemory): Promise<void> {
    await this.projectStore.writeJson(this.#memoryPath, change(await this.#recall()));
  }
}
