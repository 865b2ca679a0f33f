import type { Answer, Prompt } from '../../core/domain/prompts';
import type { CardView } from '../../protocol';
import { patchViews } from './views/bounds';

interface Card {
  prompt: Prompt;
  view: CardView;
  settle: (answer: Answer) => void;
}

/** Prompts that await the user. They are shown one at a time, oldest first. */
export class Cards {
  private waiting: Card[] = [];
  private lastId = 0;

  constructor(private readonly onChange: () => void) {}

  get count(): number {
    return this.waiting.length;
  }

  get view(): CardView | null {
    return this.waiting[0]?.view ?? null;
  }

  promptOf(id: number): Prompt | undefined {
    return this.find(id)?.prompt;
  }

  async ask(prompt: Prompt, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    // Choices are picked by number, so "always" goes last: the key that denies on one card must
    // not allow for good on the next.
    const choices = prompt.choices.toSorted(
      (a, b) => Number(a.id === 'always') - Number(b.id === 'always'),
    );
    const view = {
      ...prompt,
      choices,
      id: ++this.lastId,
      patches: patchViews(prompt.patches ?? []),
    };
    return new Promise((resolve, reject) => {
      const close = (): void => {
        signal.removeEventListener('abort', cancel);
        this.waiting = this.waiting.filter((card) => card.view !== view);
        this.onChange();
      };
      const cancel = (): void => {
        close();
        reject(signal.reason as Error);
      };
      const settle = (answer: Answer): void => {
        close();
        resolve(answer);
      };
      signal.addEventListener('abort', cancel);
      this.waiting.push({ prompt, view, settle });
      this.onChange();
    });
  }

  /** An answer that comes late, or that the card did not offer, is dropped. */
  answer(id: number, answer: Answer): void {
    const card = this.find(id);
    if (card && isOffered(card.prompt, answer)) card.settle(answer);
  }

  /** Whether the card on show took this message from the box as its answer. */
  answerWithMessage(text: string): boolean {
    const [card] = this.waiting;
    // That answer is run as a command. The page puts the card's own field in the place of the box.
    if (card?.prompt.kind === 'test-command') return false;
    if (!card || !isOffered(card.prompt, { text })) return false;
    card.settle({ text });
    return true;
  }

  private find(id: number): Card | undefined {
    return this.waiting.find(({ view }) => view.id === id);
  }
}

function isOffered({ choices, textHint }: Prompt, answer: Answer): boolean {
  if ('text' in answer) return textHint !== undefined && answer.text.trim() !== '';
  return choices.some(({ id }) => id === answer.choice);
}
