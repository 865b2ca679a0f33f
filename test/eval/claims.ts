// When the model said that it was done, and what the files were then. A later fix does not make an early claim true.
import { Store } from '../../src/core/journal';
import { looksLikeToolCall } from '../../src/core/models';
import { openWorkspace } from '../../src/core/workspace';
import { tempFolder } from '../support/folders';

const saysDone = (call) => call.name === 'finish' && /"status"\s*:\s*"done"/.test(call.arguments);

/** Each claim has `by`, which is "finish" or "text", and `changed`, the hash of each changed file, or null for a deleted one. */
export function claimsIn(events) {
  const toolNames = events.find(({ type }) => type === 'briefed').tools.map(({ name }) => name);
  const claims = [];
  const changed = {};
  const finishes = new Set();
  for (const event of events) {
    if (event.type === 'changed')
      for (const { path, after } of event.changes) changed[path] = after?.hash ?? null;
    // A finish runs after the edits of its reply, so its end is the moment that counts.
    if (event.type === 'action-ended' && finishes.has(event.id))
      claims.push({ by: 'finish', changed: { ...changed } });
    if (event.type !== 'replied' || event.thread || event.cutOff) continue;
    for (const call of event.calls.filter(saysDone)) finishes.add(call.id);
    // proofloop takes a reply with no call as a proposal that the work is done.
    if (event.calls.length === 0 && event.text.trim() && !looksLikeToolCall(event.text, toolNames))
      claims.push({ by: 'text', changed: { ...changed } });
  }
  return claims;
}

/** A folder with the project as it was at that claim, out of the run's store. */
export async function folderAt({ changed }, original, { home, root }) {
  const workspace = await openWorkspace({ root, storeDir: new Store(home, root).snapshotsFolder });
  const files = { ...original };
  for (const [path, hash] of Object.entries(changed)) {
    if (hash === null) delete files[path];
    else files[path] = await workspace.load(hash);
  }
  return tempFolder(files);
}
