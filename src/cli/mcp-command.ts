// `proofloop mcp`: the check, as a tool for any agent that speaks MCP.
import { Console } from 'node:console';
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { version } from '../../package.json';
import type { Progress } from '../core/domain/ports';
import { CHECK_TOOL, startCheck, textForAgent } from '../core/session';
import { Queue } from '../core/util/concurrency';
import { EXIT } from './exit-status';
import { type Flags, optionsOf } from './flags';
import { cancellation, hostFor } from './host';
import { resultLine } from './json-lines';

/** Strict, so that an agent which tries to set anything else is told that it cannot. */
const inputSchema = z.strictObject({
  base: z.string().optional().describe(CHECK_TOOL.baseDescription),
});
type Input = z.infer<typeof inputSchema>;

/** A client may give up on a call that reports nothing for a while. */
const HEARTBEAT_MS = 5000;

/** Serves until its input closes, or a signal comes. */
export async function serveMcp(flags: Flags): Promise<number> {
  // Standard output is the protocol's alone, whatever a library prints.
  globalThis.console = new Console(process.stderr);
  const { McpServer } = await import('@modelcontextprotocol/server');
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  const signalled = cancellation();
  const closing = new AbortController();
  const checks = new Queue();

  async function callCheck(input: Input, context: ServerContext): Promise<CallToolResult> {
    const signal = AbortSignal.any([context.mcpReq.signal, closing.signal]);
    const progress = progressFor(context);
    try {
      return await checks.run(() => check(flags, input, signal, progress.report));
    } finally {
      progress.stop();
    }
  }

  const connection = serveStdio(() => {
    const server = new McpServer({ name: 'proofloop', version });
    const { title, description } = CHECK_TOOL;
    const annotations = { destructiveHint: false, idempotentHint: true, openWorldHint: false };
    server.registerTool('check', { title, description, inputSchema, annotations }, callCheck);
    return server;
  });

  await Promise.race([finished(process.stdin).catch(() => undefined), once(signalled, 'abort')]);
  closing.abort();
  // The tests end, and the lock is released, before we do.
  await checks.run(() => connection.close());
  return signalled.aborted ? EXIT.cancelled : EXIT.success;
}

async function check(
  flags: Flags,
  input: Input,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<CallToolResult> {
  signal.throwIfAborted();
  onProgress({ type: 'activity', text: 'Reading the change' });
  // Nobody can be asked: standard input is the protocol's too.
  const host = { ...hostFor(flags), user: undefined, onProgress };
  const base = input.base?.trim() || flags.base;
  const options = optionsOf(flags);
  const request = { root: flags.cwd, base, options, signal, keepsWaivers: true };
  const session = await startCheck(host, request);
  const result = await session.verify({ signal, fresh: flags.fresh, onlyIfChanged: true });

  const { state } = session;
  const text = textForAgent(state, result);
  // Some clients show their model the structured result alone, so it holds the text too.
  const structuredContent = { ...resultLine(state, result), summary: text, base };
  return { content: [{ type: 'text', text }], structuredContent };
}

interface ProgressReports {
  report: (progress: Progress) => void;
  stop: () => void;
}

function progressFor({ mcpReq }: ServerContext): ProgressReports {
  const progressToken = mcpReq._meta?.progressToken;
  let message = 'Waiting for an earlier check';
  let progress = 0;

  function notify(): void {
    if (progressToken === undefined || mcpReq.signal.aborted) return;
    progress += 1;
    const params = { progressToken, progress, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  }

  const heartbeat = setInterval(notify, HEARTBEAT_MS);
  return {
    report(event) {
      if (event.type !== 'activity') return;
      message = event.text;
      notify();
    },
    stop: () => clearInterval(heartbeat),
  };
}
