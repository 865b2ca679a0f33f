import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { Project } from '../../support/project';
import { blocked, edit, read, TASK, UNCOVERED } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const FILE = 'src/words.txt';
const projectWith = (bytes) => new Project({ ...UNCOVERED, [FILE]: bytes });
const bytesIn = (project) => readFileSync(join(project.root, FILE));

async function fixing(project, calls, ...flags) {
  const args = ['fix', TASK, '--test-command', 'node --test', ...flags];
  const { ended, requests } = await project.spawnWithModel([calls, blocked], args);
  const { status, stderr } = await ended;
  return { status, stderr, requests };
}

describe('--encoding', () => {
  it('lets the model read and write KOI8-R', async () => {
    const project = projectWith(iconv.encode('привет x\n', 'koi8r'));

    const { requests } = await fixing(
      project,
      [read(FILE), edit(FILE, 'x', 'мир')],
      '--encoding',
      'KOI8-R',
    );

    assert.match(requests[1].results[0], /привет x$/);
    assert.deepEqual(bytesIn(project), iconv.encode('привет мир\n', 'koi8r'));
  });

  it('is named when an edit needs it, and an ASCII edit needs none', async () => {
    const project = projectWith(iconv.encode('čaj = x\n', 'windows1250'));

    const { requests } = await fixing(project, [
      read(FILE),
      edit(FILE, 'x', 'crème'),
      edit(FILE, 'x', 'cream'),
    ]);

    const [shown, refused] = requests[1].results;
    assert.match(shown, /\ufffdaj = x\n.*--encoding/);
    assert.match(refused, /Nothing was written[^]*--encoding/);
    assert.deepEqual(bytesIn(project), iconv.encode('čaj = cream\n', 'windows1250'));
  });

  it('is a usage error if it is unknown', async () => {
    const { status, stderr, requests } = await fixing(
      projectWith('x'),
      [],
      '--encoding',
      'klingon',
    );

    assert.deepEqual([status, requests], [2, []]);
    assert.match(stderr, /--encoding cannot use "klingon"/);
  });

  it("yields to the editor's encoding for a file", async () => {
    const project = projectWith(iconv.encode('čaj = x\n', 'windows1250'));
    project.options = { testCommand: null, encoding: 'koi8r' };
    project.host = {
      editor: {
        unsavedFiles: () => [],
        save: () => Promise.resolve(),
        savedSince: () => [],
        newErrors: (_paths, write) => write().then(() => []),
        encodingOf: (path) => (path === FILE ? 'windows1250' : 'utf8'),
      },
    };
    const diff = '@@ -1 +1 @@\n-čaj = x\n+čaj = šálek\n';

    await project.fix([call('apply_diff', { path: `./${FILE}`, diff }), blocked]);

    assert.deepEqual(bytesIn(project), iconv.encode('čaj = šálek\n', 'windows1250'));
  });
});
