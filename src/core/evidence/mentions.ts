import { Refusal } from '../domain/errors';
import type { Workspace } from '../workspace';

const MAX_MENTIONS = 200;

/** The files with a match. Undefined if there are too many matches, or the search is refused. */
export async function filesThatMention(
  workspace: Workspace,
  pattern: string,
): Promise<string[] | undefined> {
  try {
    const { signal } = new AbortController();
    const { matches, more } = await workspace.search({ pattern, limit: MAX_MENTIONS, signal });
    return more ? undefined : matches.map(({ path }) => path);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
