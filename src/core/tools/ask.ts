import type { Recorder } from '../domain/ports';
import { type Answer, choiceOf, type Prompt } from '../domain/prompts';
import { Queue } from '../util/concurrency';
import { listed } from '../util/wording';
import type { RunContext } from '../evidence';
import { isSecret } from '../policy';

/** Parallel reads can each have a question, and the user gets one at a time. */
const queues = new WeakMap<Recorder, Queue>();

/** Undefined when there is nobody to ask. */
export async function askUser(
  { host, log }: RunContext,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const { user } = host;
  if (!user) return undefined;
  const queue = queues.get(log) ?? new Queue();
  queues.set(log, queue);
  const answer = await queue.run(() => {
    signal.throwIfAborted();
    host.onProgress?.({ type: 'activity', text: 'Waiting for you' });
    return user.ask(prompt, signal);
  });
  if (!answer) return undefined;
  const patches = prompt.patches?.filter(({ path }) => !isSecret(path));
  log.record({ type: 'asked', prompt: { ...prompt, patches }, answer });
  return answer;
}

/** Offers to save those of the files that have unsaved edits. Gives the ones that stay unsaved. */
export async function saveFirst(
  run: RunContext,
  paths: readonly string[],
  why: string,
  signal: AbortSignal,
): Promise<string[]> {
  const { editor } = run.host;
  const unsaved = (): string[] =>
    editor?.unsavedFiles().filter((path) => paths.includes(path)) ?? [];
  const files = unsaved();
  if (files.length === 0) return [];
  const choices = [
    { id: 'save', label: 'Save' },
    { id: 'deny', label: 'Do not save' },
  ];
  const answer = await askUser(
    run,
    { kind: 'save', title: `Save ${listed(files)}?`, detail: why, choices },
    signal,
  );
  if (choiceOf(answer) === 'save') await editor?.save(files);
  return unsaved();
}
