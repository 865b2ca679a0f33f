import { messageOf } from '../domain/errors';
import type { RunRequest } from '../domain/session';
import type { ServerConfig } from '../domain/tool-servers';
import { keepSecret, type RunContext, secretsOf } from '../evidence';
import { type OfferedTool, offerTools, secretsIn, ToolServer, withVariablesExpanded } from '../mcp';
import { redact } from '../policy';
import { isPlanning } from '../state';
import { headAndTail, listedNames, printableText, quoted } from '../util/wording';

const START_SECONDS = 20;
const LONGEST_REASON = 600;
/** A character for each token of the context window is about a quarter of it. */
const USUAL_SPEC_CHARACTERS = 100_000;

/** Runs `work` with the tools of the user's MCP servers, which live just that long. */
export async function withToolServers<Result>(
  run: RunContext,
  request: RunRequest,
  work: (run: RunContext) => Promise<Result>,
): Promise<Result> {
  const { configs = [], fetch = globalThis.fetch } = request.servers ?? {};
  // A question starts nothing, and nor does a run that still plans.
  const onlyReads = run.log.state.mode === 'ask' || isPlanning(run.log.state);
  if (configs.length === 0 || onlyReads) return work(run);

  run.host.onProgress?.({ type: 'activity', text: 'Starting MCP servers' });
  const started = await Promise.all(
    configs.map((config) => startServer(run, config, fetch, request.signal)),
  );
  const servers = started.filter((server) => server !== undefined);
  try {
    return await work({ ...run, serverTools: toolsOf(run, servers) });
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

async function startServer(
  run: RunContext,
  written: ServerConfig,
  fetch: typeof globalThis.fetch,
  signal: AbortSignal,
): Promise<ToolServer | undefined> {
  const workspace = run.workspace.root;
  const onLost = (why: string): void => tellOfLoss(run, written.name, why);
  let config: ServerConfig;
  try {
    config = withVariablesExpanded(written, workspace);
  } catch (error) {
    onLost(messageOf(error));
    return undefined;
  }
  const { sure, possible } = secretsIn(config);
  keepSecret(sure);
  const blank = (text: string): string => redact(text, [...secretsOf(run.host), ...possible]);

  const { commandTimeoutSeconds } = run.log.state.options;
  const seconds = config.startTimeoutSeconds ?? Math.min(START_SECONDS, commandTimeoutSeconds);
  const server = new ToolServer(config, { workspace, fetch, blank, onLost });
  await server.start({ signal, seconds });
  return server;
}

function tellOfLoss({ log }: RunContext, name: string, why: string): void {
  const reason = printableText(headAndTail(why, LONGEST_REASON));
  const text = `The run goes on without the MCP server ${quoted(name)}: ${reason}`;
  log.record({ type: 'notice', text: text.endsWith('.') ? text : `${text}.` });
}

function toolsOf({ log }: RunContext, servers: ToolServer[]): OfferedTool<ToolServer>[] {
  const running = servers.filter(({ isGone }) => !isGone);
  const room = log.state.options.contextWindow ?? USUAL_SPEC_CHARACTERS;
  const { offered, leftOut } = offerTools(running, room);
  for (const server of running) {
    const names = leftOut.filter((tool) => tool.server === server).map(({ name }) => name);
    if (names.length === 0) continue;
    const text = `The MCP server ${quoted(server.name)} offers more than the model has room for. Left out: ${listedNames(names)}.`;
    log.record({ type: 'notice', text });
  }
  return offered;
}
