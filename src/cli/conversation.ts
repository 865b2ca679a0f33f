import type { RunEvent, StopReason } from '../core/domain/events';
import { UsageError } from '../core/domain/errors';
import type { RunResult } from '../core/domain/result';
import type { Session } from '../core/domain/session';
import type { Flags } from './flags';
import { isInForeground } from './foreground';
import { Keyboard } from './keyboard';
import { printLines, stderrStyle as style } from './terminal';

/** After these, no message would help. */
const FINAL_STOPS: (StopReason | undefined)[] = ['cancelled', 'model-error', 'journal-error'];

/** Undefined unless a person both watches the output and has the keyboard. */
export function conversationFor({ json, markdown }: Flags): Conversation | undefined {
  const streams = [process.stdin, process.stdout, process.stderr];
  const isAttended = streams.every(({ isTTY }) => isTTY) && !process.env.CI;
  return isAttended && !json && !markdown ? new Conversation() : undefined;
}

/** What the user says to the model on a terminal: during a run, and after it. */
export class Conversation {
  readonly keyboard = new Keyboard();
  /** Messages that are on the screen as they were typed. */
  readonly #typed = new Set<string>();
  #session: Session | undefined;
  #isListening = false;

  begin(session: Session): void {
    this.#session = session;
  }

  wasTyped(text: string): boolean {
    return this.#typed.has(text);
  }

  /** Only a live loop takes a message. Until then, the terminal holds what is typed. */
  event({ type }: RunEvent): void {
    if (type === 'stopped') this.stop();
    if (type !== 'request-sent' || this.#isListening) return;
    this.#isListening = true;
    this.keyboard.listen((text) => this.#steer(text));
  }

  stop(): void {
    this.#isListening = false;
    this.keyboard.stop();
  }

  /** Undefined if the user has no more to say. */
  async followUp({ stopReason }: RunResult, signal: AbortSignal): Promise<string | undefined> {
    if (FINAL_STOPS.includes(stopReason) || !(await isInForeground())) return undefined;
    if (this.#session?.state.unread) {
      const note =
        'The run ended before the model saw your last message. It goes with a follow-up.';
      printLines(['', style.yellow(note)], process.stderr);
    }
    printLines(['', style.dim('Type a follow-up, or press Enter to leave.')], process.stderr);
    const message = await this.keyboard.nextMessage(signal);
    if (message !== undefined) this.#typed.add(message);
    return message;
  }

  #steer(text: string): void {
    this.#typed.add(text);
    try {
      this.#session?.steer(text);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.keyboard.hide();
      printLines([style.yellow(`Not sent. ${error.message}`)], process.stderr);
    }
  }
}
