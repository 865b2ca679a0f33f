// The SDK's own transport would leave a server's children running, and the server too if we are killed.
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/client';
import type { ProgramServer } from '../domain/tool-servers';
import { startService } from '../process';
import type { Link, LinkEvents, Sdk } from './link';

const KEPT_ERROR_CHARACTERS = 16_000;

/** Starts the program, and speaks to it in lines of JSON. */
export async function programLink(
  sdk: Sdk,
  { command, args, env, cwd = '.' }: ProgramServer,
  workspace: string,
  events: LinkEvents,
): Promise<Link> {
  const service = await startService({
    command: { program: command, args },
    cwd: resolve(workspace, cwd),
    env,
  });
  let errors = '';
  let isEnding = false;
  service.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS);
    events.onBytes(text.length);
  });
  void service.ended.then((how) => {
    if (isEnding) return;
    events.onLost(errors.trim() ? `${how}, and said: ${errors.trim()}` : how);
  });

  function deliver(line: string): void {
    try {
      transport.onmessage?.(sdk.deserializeMessage(line));
    } catch (error) {
      // Many servers print a greeting or a log here.
      transport.onerror?.(error as Error);
    }
  }

  const transport: Transport = {
    start() {
      service.stdout.on('data', (text: string) => events.onBytes(Buffer.byteLength(text)));
      readLines(service.stdout, deliver);
      return Promise.resolve();
    },
    send(message) {
      service.stdin.write(`${JSON.stringify(message)}\n`);
      return Promise.resolve();
    },
    close() {
      transport.onclose?.();
      return Promise.resolve();
    },
  };
  function end(): Promise<void> {
    isEnding = true;
    return service.stop();
  }

  return { transport, end };
}

/** Only a line feed ends a message. Newer versions of readline also split at U+2028, which JSON may hold. */
function readLines(stream: Readable, onLine: (line: string) => void): void {
  let unfinished = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  });
}
