import { looksLikeToolCall } from '../models';
import { TOOLS } from '../tools';
import { Halt } from './halt';
import type { Reply } from './model-client';

const MAX_IN_A_ROW = 3;

/** Answers replies that neither act nor propose anything. */
export class Nudges {
  #inARow = 0;

  after(reply: Reply): string | undefined {
    const fault = faultOf(reply);
    this.#inARow = fault ? this.#inARow + 1 : 0;
    if (fault && this.#inARow > MAX_IN_A_ROW) {
      throw new Halt({
        reason: 'stalled',
        detail: `The model neither acted nor finished, ${this.#inARow} times in a row: its reply ${fault.what}.`,
      });
    }
    return fault && `Your reply ${fault.what}, so nothing was done. ${fault.advice}`;
  }
}

function faultOf({ text, cutOff, actions }: Reply): { what: string; advice: string } | undefined {
  if (actions.length > 0) return undefined;
  if (cutOff) return { what: 'was cut off', advice: 'Go on in smaller steps, with smaller edits.' };
  if (text.trim() === '') return { what: 'was empty', advice: 'Call a tool to go on.' };
  if (
    !looksLikeToolCall(
      text,
      TOOLS.map(({ name }) => name),
    )
  )
    return undefined;
  return {
    what: 'held a tool call written as text',
    advice: 'Make it a real tool call, through the function-calling interface.',
  };
}
