import assert from 'node:assert/strict';
import { Refusal } from '../../../src/core/domain/errors';
import { applyDiff, replaceText } from '../../../src/core/edits';

export const text = (...lines) => lines.map((line) => `${line}\n`).join('');
export const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const block = (search, replace) =>
  `<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;
export const beginPatch = (...lines) => text('*** Begin Patch', ...lines, '*** End Patch');

export const replaced = (before, oldText, newText, replaceAll = false, encoding?) =>
  replaceText({ path: 'f.txt', bytes: bytes(before), encoding }, { oldText, newText, replaceAll })
    .bytes;

export const reader = (files) => async (path) =>
  Object.hasOwn(files, path) ? bytes(files[path]) : null;

/** What the diff makes of one file, which `path` names. */
export async function patched(before, diff, encoding?) {
  const [file, ...others] = await applyDiff(diff, {
    path: 'f.txt',
    read: reader({ 'f.txt': before }),
    encodingOf: () => encoding,
  });
  assert.deepEqual([file.path, others], ['f.txt', []]);
  return file.bytes;
}

/** The files that the diff changes, by its own names; null for a deleted one. */
export async function patchedFiles(files, diff, path?) {
  const edited = await applyDiff(diff, { path, read: reader(files) });
  return Object.fromEntries(edited.map((file) => [file.path, file.bytes?.toString() ?? null]));
}

export function assertBytes(actual, expected) {
  assert.equal(actual.toString('latin1'), bytes(expected).toString('latin1'));
}

export async function assertRefused(action, reason) {
  await assert.rejects(
    async () => action(),
    (error: Refusal) => {
      assert.ok(error instanceof Refusal, error);
      assert.match(error.message, reason);
      assert.match(error.message, /Nothing was written/);
      assert.notEqual(error.next, '');
      return true;
    },
  );
}

/** One test for each `name: [before, diff, after]`. A RegExp in place of `after` is the reason of a refusal. */
export function diffCases(
  cases: Record<string, [string | Buffer, string, string | Buffer | RegExp]>,
) {
  for (const [name, [before, diff, after]] of Object.entries(cases)) {
    it(name, async () => {
      if (after instanceof RegExp) await assertRefused(() => patched(before, diff), after);
      else assertBytes(await patched(before, diff), after);
    });
  }
}
