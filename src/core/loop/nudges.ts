import { looksLikeToolCall } from '../models';
import { Halt } from './halt';
import type { Reply } from './model-client';

interface Fault {
  what: string;
  advice: string;
}

const MAX_IN_A_ROW = 3;
const CUT_OFF: Fault = {
  what: 'was cut off',
  advice: 'Go on in smaller steps, with smaller edits.',
};
const EMPTY: Fault = { what: 'was empty', advice: 'Call a tool to go on.' };
const CALL_AS_TEXT: Fault = {
  what: 'held a tool call written as text',
  advice: 'Make it a real tool call, through the function-calling interface.',
};

/** Answers replies that neither act nor propose anything. */
export class Nudges {
  #inARow = 0;

  constructor(private readonly toolNames: string[]) {}

  /** Gives a message for the model, or ends the run. */
  after(reply: Reply): string | undefined {
    const fault = this.#faultOf(reply);
    if (!fault) {
      this.#inARow = 0;
      return undefined;
    }
    this.#inARow++;
    if (this.#inARow > MAX_IN_A_ROW) {
      const detail = `The model neither acted nor finished, ${this.#inARow} times in a row: its reply ${fault.what}.`;
      throw new Halt({ reason: 'stalled', detail });
    }
    return `Your reply ${fault.what}, so nothing was done. ${fault.advice}`;
  }

  #faultOf({ text, cutOff, actions }: Reply): Fault | undefined {
    if (actions.length > 0) return undefined;
    if (cutOff) return CUT_OFF;
    if (text.trim() === '') return EMPTY;
    return looksLikeToolCall(text, this.toolNames) ? CALL_AS_TEXT : undefined;
  }
}
