import type { KeepRequest } from '../domain/review';
import type { ReviewContext } from './context';
import { traceFile } from './replay';
import { selectedFiles } from './selection';
import { isPresent } from './trace';

/** Gives the number of hunks that were newly kept. */
export async function keep(run: ReviewContext, request: KeepRequest): Promise<number> {
  const decisions: { path: string; hunks: string[] }[] = [];
  for (const { path, hunks: ids } of selectedFiles(run.log.state, request)) {
    const { hunks } = await traceFile(run, path);
    // A hunk that is named may be back in an unsaved buffer alone.
    const chosen = ids ? hunks.filter(({ id }) => ids.includes(id)) : hunks.filter(isPresent);
    const pending = chosen.filter(({ kept }) => !kept).map(({ id }) => id);
    if (pending.length > 0) decisions.push({ path, hunks: pending });
  }
  for (const decision of decisions) run.log.record({ type: 'kept', ...decision });
  await run.log.flush();
  return decisions.flatMap(({ hunks }) => hunks).length;
}
