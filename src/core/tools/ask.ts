import type { Answer, Prompt } from '../domain/prompts';
import { listed } from '../util/wording';
import type { RunContext } from '../evidence';
import { isSecret } from '../policy';

/** Parallel reads can each have a question, and the user gets one at a time. */
const queues = new WeakMap<object, Promise<unknown>>();

/** Undefined when there is nobody to ask. */
export async function askUser(
  { host, log }: RunContext,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const { user } = host;
  if (!user) return undefined;
  const asking = (queues.get(log) ?? Promise.resolve()).then(() => {
    signal.throwIfAborted();
    host.onProgress?.({ type: 'activity', text: 'Waiting for you' });
    return user.ask(prompt, signal);
  });
  queues.set(
    log,
    asking.catch(() => undefined),
  );
  const answer = await asking;
  if (answer)
    log.record({
      type: 'asked',
      prompt: { ...prompt, patches: prompt.patches?.filter(({ path }) => !isSecret(path)) },
      answer,
    });
  return answer;
}

/** Has the editor save those of the files that have unsaved edits, if the user agrees. Gives the ones that still have. */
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
  if (answer && 'choice' in answer && answer.choice === 'save') await editor?.save(files);
  return unsaved();
}
