// Finds what a pull request changes, in the checkout that a workflow has made.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import * as z from 'zod';
import { messageOf, UsageError } from '../../core/domain/errors';
import { parseJsonAs } from '../../core/util/json';

const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;
const commitSchema = z.string().regex(/^[0-9a-f]{40,64}$/);
const eventSchema = z.object({
  pull_request: z
    .object({ base: z.object({ ref: z.string() }), head: z.object({ sha: commitSchema }) })
    .optional(),
  merge_group: z.object({ base_sha: commitSchema }).optional(),
});

export interface PullRequest {
  /** The commit that the change is measured from. */
  base: string;
  /** The way from the repository's top to the workspace: empty, or ending in a slash. */
  prefix: string;
  /** The branch's own last commit, where the checkout is GitHub's merge of it. */
  mergedHead?: string;
}

export async function findPullRequest(cwd: string, env: NodeJS.ProcessEnv): Promise<PullRequest> {
  const checkout = new Checkout(cwd);
  const prefix = await checkout.git('rev-parse', '--show-prefix').catch((error: unknown) => {
    throw new UsageError(
      `${cwd} is not in a git checkout (${messageOf(error)}). Run actions/checkout first, and check "working-directory".`,
    );
  });
  const json = await readFile(env.GITHUB_EVENT_PATH ?? '', 'utf8').catch(() => undefined);
  const { pull_request: pull, merge_group: group } = parseJsonAs(eventSchema, json) ?? {};
  const [target, merged] = await checkout.parents();
  const mergedHead = merged === pull?.head.sha ? merged : undefined;
  const measuredFrom = (base: string): PullRequest => ({ prefix, base, mergedHead });

  const named = env.INPUT_BASE?.trim();
  if (named) return measuredFrom(await checkout.mergeBaseWith(named));
  if (group) return measuredFrom(await checkout.fetched(group.base_sha));
  // The files hold all that the target branch had when GitHub merged, so that is the base.
  if (target && mergedHead) return measuredFrom(await checkout.fetched(target));
  const branch = pull?.base.ref ?? env.GITHUB_BASE_REF;
  if (branch) return measuredFrom(await checkout.mergeBaseWith(branch));
  throw new UsageError(
    'This run is not for a pull request. Give the input "base": the branch or commit to compare with.',
  );
}

/** The patch without context that leads from the checked-out file to the one in that commit. */
export async function patchTowards(cwd: string, commit: string, file: string): Promise<string> {
  const checkout = new Checkout(cwd);
  const plain = ['--unified=0', '--no-color', '--no-ext-diff', '--no-textconv'];
  const path = `:(top,literal)${file}`;
  return checkout.git('diff', ...plain, 'HEAD', await checkout.fetched(commit), '--', path);
}

/** Unlike the core, it may fetch: a workflow's checkout has one commit, unless it asks for more. */
class Checkout {
  constructor(private readonly folder: string) {}

  async git(...args: string[]): Promise<string> {
    const env = { ...process.env, GIT_TERMINAL_PROMPT: '0' };
    const options = { cwd: this.folder, env, maxBuffer: MOST_OUTPUT_BYTES };
    const { stdout } = await promisify(execFile)('git', args, options);
    return stdout.replace(/\n$/, '');
  }

  /** From the commit itself, since a shallow clone says that it has none. */
  async parents(): Promise<string[]> {
    const [header = ''] = (await this.git('cat-file', 'commit', 'HEAD')).split('\n\n');
    return header.split('\n').flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
  }

  async fetched(commit: string): Promise<string> {
    if (await this.#commitOf(commit)) return commit;
    await this.#fetch((await this.#isShallow()) ? ['--depth=1'] : [], commit);
    return commit;
  }

  /** In part of a history, git may take an older commit for the merge base, so all is fetched. */
  async mergeBaseWith(revision: string): Promise<string> {
    const head = await this.git('rev-parse', 'HEAD');
    if (await this.#isShallow()) await this.#fetch(['--unshallow'], head);
    let other = await this.#commitOf(revision.startsWith('HEAD') ? revision : `origin/${revision}`);
    other ??= await this.#commitOf(revision);
    if (other === undefined) {
      await this.#fetch([], revision);
      other = await this.git('rev-parse', 'FETCH_HEAD');
    }
    return this.git('merge-base', other, head).catch(() => {
      throw new UsageError(`The checkout has no commit in common with ${revision}.`);
    });
  }

  #commitOf(revision: string): Promise<string | undefined> {
    const args = ['--verify', '--end-of-options', `${revision}^{commit}`];
    return this.git('rev-parse', ...args).catch(() => undefined);
  }

  async #isShallow(): Promise<boolean> {
    return (await this.git('rev-parse', '--is-shallow-repository')) === 'true';
  }

  async #fetch(depth: string[], revision: string): Promise<void> {
    const options = ['--quiet', '--no-tags', '--no-recurse-submodules', ...depth];
    await this.git('fetch', ...options, '--', 'origin', revision).catch((error: unknown) => {
      throw new UsageError(
        `${revision} could not be fetched. Check its name, or give actions/checkout "fetch-depth: 0". ${messageOf(error).trim()}`,
      );
    });
  }
}
