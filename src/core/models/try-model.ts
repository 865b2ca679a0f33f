import { type Model, ModelError, type ModelRequest } from '../domain/model';
import { recoveryFor } from './recovery';

const TRIAL_REQUEST: ModelRequest = {
  instructions: 'Answer in one word.',
  items: [{ role: 'user', text: 'Ready?' }],
  tools: [],
  maxOutputTokens: 16,
};

/** Shows at little cost that the address, the key and the name work. */
export async function tryModel(model: Model, signal: AbortSignal): Promise<void> {
  for (let failures = 1; ; failures++) {
    try {
      await model.complete(TRIAL_REQUEST, { signal, onText: () => undefined });
      return;
    } catch (error) {
      const wasAdjusted = error instanceof ModelError && error.kind === 'adjusted';
      if (!wasAdjusted || recoveryFor(error, failures).step !== 'retry') throw error;
    }
  }
}
