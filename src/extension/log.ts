import * as vscode from 'vscode';
import { UsageError, messageOf } from '../core/domain/errors';
import type { RunEvent } from '../core/domain/events';
import { redact } from '../core/session';

function describe(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'started':
      return `Run ${event.id} started in ${event.root}.`;
    case 'request-sent':
      return `Asked ${event.model} (${event.purpose}).`;
    case 'request-failed':
      return `The request failed (${event.kind}): ${event.message}`;
    case 'replied': {
      const tools = event.calls.map(({ name }) => name).join(', ');
      return `The model called ${tools || 'no tool'}.`;
    }
    case 'action-started':
      return event.command && `Running: ${event.command}`;
    case 'changed':
      return `Changed: ${[...event.changes, ...(event.leftovers ?? [])].map(({ path }) => path).join(', ')}`;
    case 'evidence': {
      const { request, report } = event.evidence;
      const facts = [
        report.ending,
        `exit code ${report.exitCode}`,
        `${report.tests.length} tests`,
        `${Math.round(report.durationMs)} ms`,
      ];
      return `${request.command} (${request.purpose}): ${facts.join(', ')}.`;
    }
    case 'notice':
      return event.text;
    case 'stopped':
      return `Stopped (${event.stop.reason}): ${event.stop.detail}`;
    default:
      return undefined;
  }
}

/** The output channel. Every line passes through here, so none holds a key. */
export class Log implements vscode.Disposable {
  private readonly channel = vscode.window.createOutputChannel('proofloop', { log: true });

  constructor(private readonly secrets: () => string[]) {}

  event(event: RunEvent): void {
    const line = describe(event);
    if (line) this.channel.info(this.clean(line));
  }

  error(error: unknown): void {
    const isUnexpected = error instanceof Error && !(error instanceof UsageError);
    const stack = isUnexpected ? error.stack : undefined;
    this.channel.error(this.clean(stack ?? messageOf(error)));
  }

  clean(text: string): string {
    return redact(text, this.secrets());
  }

  show(): void {
    this.channel.show(true);
  }

  dispose(): void {
    this.channel.dispose();
  }
}
