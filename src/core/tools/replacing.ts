import { Refusal } from '../domain/errors';
import type { FileVersion } from '../domain/files';
import type { RunState } from '../domain/state';
import { ChangeSet, type OpenedFile } from './change-set';
import { type Knowledge, knowledgeOf } from './shown';
import type { ToolContext } from './tool';

const EDIT_OR_READ =
  'Change a part with edit_file. To replace the whole, first read all of it, uncut, in an earlier reply: a long line alone, with start_column 1.';

/** Refuses new content for a whole file, unless the model was shown all that it takes the place of. */
export async function checkReplacement(context: ToolContext, file: OpenedFile): Promise<void> {
  const { path, bytes, version } = file;
  if (!version) return checkRecreation(context, file);
  if (bytes?.length === 0) return;
  const knowledge = await knowledgeOf(context.run, path, version.hash);
  if (knowledge.type === 'whole') return;
  throw new Refusal(`${path} ${whatIsLacking(knowledge)}. Nothing was written.`, EDIT_OR_READ);
}

function whatIsLacking(knowledge: Knowledge): string {
  if (knowledge.type === 'other-version') return 'has changed since you read it';
  if (knowledge.type !== 'part') return 'exists, and you have not read it, or no longer see it';
  const [first, last] = knowledge.firstUnseen;
  const lines = first === last ? `line ${first}` : `lines ${first}-${last}`;
  return `would lose text: you were not shown ${lines}, or only cut`;
}

/**
 * To delete a file and create it again is to replace it. The file is put back, since the model could
 * otherwise neither read nor edit it.
 */
async function checkRecreation(context: ToolContext, file: OpenedFile): Promise<void> {
  const { log, workspace } = context.run;
  const deleted = deletedUnasked(log.state, file.path);
  if (!deleted) return;
  const knowledge = await knowledgeOf(context.run, file.path, deleted.hash);
  if (knowledge.type === 'whole') return;
  const bytes = await workspace.load(deleted.hash);
  if (bytes.length === 0) return;
  const changes = new ChangeSet(context);
  await changes.write(file, bytes, deleted.mode);
  await changes.apply();
  throw new Refusal(
    `You deleted ${file.path} without having read all of it, so new text cannot take its place. The old file is back.`,
    EDIT_OR_READ,
  );
}

/** The file as it was, if a tool deleted it with no person asked, and did not move it. */
function deletedUnasked(state: RunState, path: string): FileVersion | undefined {
  const touching = [...state.actions.values()].filter(({ changes }) =>
    changes.some((change) => change.path === path),
  );
  const { intent, changes = [] } = touching.at(-1) ?? {};
  const { before, after } = changes.find((change) => change.path === path) ?? {};
  if (!intent?.planned || intent.approval !== 'policy') return undefined;
  if (!before || after || before.mode === 'link') return undefined;
  const mayHaveMoved = changes.some((change) => change.before === null);
  return mayHaveMoved ? undefined : before;
}
