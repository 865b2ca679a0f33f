import assert from 'node:assert/strict';
import { withoutSecretHunks } from '../../../src/core/policy';
import { HeadAndTail } from '../../../src/core/process/head-and-tail';
import { describeOnPosix } from '../process/support';
import { HIDDEN, outputOf, secretRepo } from './secret-repo';

describeOnPosix('withoutSecretHunks', () => {
  let root;
  before(() => ({ root } = secretRepo()));

  const forms = {
    'a history, with quoted names, a rename and carriage returns': ['git log -p', /^\+two$/m],
    'names with no prefix': ['git log -p --no-prefix', /^\+two$/m],
    "the user's own diff settings": [
      'git -c diff.mnemonicPrefix=true -c diff.suppressBlankEmpty=true -c core.quotePath=false log -p',
      /^\+two$/m,
    ],
    colours: ['git diff --color=always', /^\+three$/m],
    'a reversed diff with no context': ['git diff -R -U0 HEAD~2', /^-three$/m],
    'a combined diff': ['git log --cc', /^\+two$/m],
    'the history of a renamed file': ['git log -p --follow notes.txt', /^rename to notes.txt$/m],
    'a verbose status': ['git status -vv', /^\+three$/m],
    'a diff whose header is glued to other output': [
      'git log -1 --format=format:%s && git diff',
      /^\+three$/m,
    ],
    'a diff that another command follows': ['git diff .env && git log -1 --format=%s', /^commit$/m],
  };
  for (const [form, [command, stillShown]] of Object.entries(forms)) {
    it(`leaves secret lines out of ${form}, and keeps the rest`, async () => {
      const output = await outputOf(command, root);

      const shown = withoutSecretHunks(output);

      assert.ok(output.includes(HIDDEN));
      assert.ok(!shown.includes(HIDDEN), shown);
      assert.match(shown, stillShown);
      assert.match(shown, /secret file are left out/);
    });
  }

  it('leaves them out wherever a long output was cut', async () => {
    const output = await outputOf('git log -p --cc', root);

    for (let limit = 200; limit < output.length; limit += 7) {
      const kept = new HeadAndTail(limit);
      kept.add(output);
      assert.ok(!withoutSecretHunks(kept.text()).includes(HIDDEN), withoutSecretHunks(kept.text()));
    }
  });

  it('leaves out the rest of a hunk whose header fell in the cut', () => {
    const shown = withoutSecretHunks(
      `a listing\n[... 9 bytes of output cut ...]\n…${HIDDEN}\n+${HIDDEN}\nmore listing\n`,
    );

    assert.match(shown, /^a listing\n.*cut.*\n.*left out.*\nmore listing\n$/);
  });

  it('changes nothing where no secret file is shown, even if one is mentioned', async () => {
    const output = `${await outputOf('git log -p --stat -- src', root)}diff --git a/a.sql b/a.sql\n@@ -1 +1 @@\n--- see .env\n+++ see .env\n`;

    assert.equal(withoutSecretHunks(output), output);
  });
});
