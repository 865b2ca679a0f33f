import type { Workspace } from '../workspace';

/** The files are compared before every run of a verdict, and are worth reading only once. */
export class LastAnswer<Answer> {
  readonly #byWorkspace = new WeakMap<Workspace, { question: string; answer: Answer }>();

  /** `inputs` is JSON data: all that the answer depends on. */
  async to(workspace: Workspace, inputs: unknown, find: () => Promise<Answer>): Promise<Answer> {
    const question = JSON.stringify(inputs);
    const last = this.#byWorkspace.get(workspace);
    if (last?.question === question) return last.answer;
    const answer = await find();
    this.#byWorkspace.set(workspace, { question, answer });
    return answer;
  }
}
