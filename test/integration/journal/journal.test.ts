import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { judge } from '../../../src/core/kinds';
import { BusyError, UsageError } from '../../../src/core/domain/errors';
import { evidenceKey } from '../../../src/core/domain/evidence';
import { acquireLock, defaultHome, Store } from '../../../src/core/journal';
import { parseJournal } from '../../../src/core/journal/parse';
import { reduce } from '../../../src/core/state';
import { tempFolder } from '../../support/folders';
import { Project } from '../../support/project';
import { addTest, done, fix, read, SOURCE_PATH, UNCOVERED } from '../../support/sample-project';

describe('a journal', () => {
  let bytes;
  let live;
  before(async () => {
    const project = new Project(UNCOVERED);
    live = (await project.fix([read(SOURCE_PATH), done, [fix, addTest], done])).session.state;
    bytes = readFileSync(project.journals()[0]);
  });

  it('reduces to the state that the live run had', () => {
    assert.deepEqual(
      JSON.parse(serialised(reduce(parseJournal(bytes, 'journal').events))),
      JSON.parse(serialised(live)),
    );
  });

  it('opens wherever it was cut after its first line', () => {
    fc.assert(
      fc.property(fc.integer({ min: bytes.indexOf('\n') + 1, max: bytes.length }), (length) => {
        const { events, wholeBytes } = parseJournal(bytes.subarray(0, length), 'journal');
        assert.equal(wholeBytes, bytes.lastIndexOf('\n', length - 1) + 1);
        assert.equal(judge(reduce(events)).length, 7);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('opens or is refused by name, however it was damaged', function () {
    const numRuns = Number(process.env.PROOFLOOP_FUZZ_RUNS ?? 500);
    this.timeout(120_000 + numRuns * 20);
    const damage = fc.record({
      kind: fc.constantFrom('drop', 'repeat', 'swap', 'overwrite'),
      at: fc.nat(),
      other: fc.nat(),
      text: fc.string({ unit: 'binary', maxLength: 4 }),
    });
    fc.assert(
      fc.property(fc.array(damage, { minLength: 1, maxLength: 6 }), (damages) => {
        const lines = bytes.toString().split('\n');
        for (const { kind, at, other, text } of damages) {
          const [one, two] = [at % lines.length, other % lines.length];
          if (kind === 'drop') lines.splice(one, 1);
          if (kind === 'repeat') lines.splice(two, 0, lines[one]);
          if (kind === 'swap') [lines[one], lines[two]] = [lines[two], lines[one]];
          if (kind === 'overwrite')
            lines[one] =
              lines[one].slice(0, other % 400) +
              text +
              lines[one].slice((other % 400) + text.length);
        }
        try {
          judge(reduce(parseJournal(Buffer.from(lines.join('\n')), 'journal').events));
        } catch (error) {
          assert.ok(error instanceof UsageError, error.stack);
        }
      }),
      { seed: 2, numRuns },
    );
  });
});

function serialised(state) {
  return JSON.stringify(state, (_, value) =>
    value instanceof Map || value instanceof Set ? [...value] : value,
  );
}

describe('the lock', () => {
  const lockHolding = (holder) => {
    const path = join(tempFolder(), 'lock');
    writeFileSync(path, JSON.stringify({ host: hostname(), token: 'earlier', ...holder }));
    return path;
  };

  it('goes to exactly one of many that find it stale', async () => {
    const path = lockHolding({ pid: spawnSync(process.execPath, ['-e', '0']).pid });

    const attempts = await Promise.allSettled(Array.from({ length: 8 }, () => acquireLock(path)));

    assert.equal(attempts.filter(({ status }) => status === 'fulfilled').length, 1);
  });

  it('is stale if its process id now belongs to another process', async () => {
    await assert.doesNotReject(acquireLock(lockHolding({ pid: process.pid, startTicks: '-1' })));
  });

  it('holds for another machine until that falls silent', async () => {
    const path = lockHolding({ pid: 1, host: 'another machine' });
    await assert.rejects(acquireLock(path), BusyError);

    utimesSync(path, 0, 0);
    await assert.doesNotReject(acquireLock(path));
  });
});

describe('the evidence cache', () => {
  it('gives back its own entries, and none that release 0.1.0 wrote', async () => {
    const store = new Store(tempFolder(), 'project');
    const request = { purpose: 'suite', snapshot: 's', environment: 'e', command: 'c' } as const;
    const ending = { ending: 'exited', exitCode: 0, output: '', durationMs: 1 } as const;
    const report = { ...ending, runners: [], tests: [], errors: [], isolatesFiles: true };
    const oldName = createHash('sha256')
      .update(`1 ${evidenceKey(request)}`)
      .digest('hex');
    await store.writeJson(join(store.evidenceFolder, `${oldName.slice(0, 24)}.json`), {
      request,
      report,
    });
    assert.equal(await store.cachedEvidence(request), undefined);

    await store.cacheEvidence({ request, report });
    assert.deepEqual(await store.cachedEvidence(request), { request, report });
  });
});

describe('the default store', () => {
  it("is the platform's folder for state, unless PROOFLOOP_HOME names one", () => {
    assert.equal(defaultHome({ XDG_STATE_HOME: 'state' }, 'linux'), join('state', 'proofloop'));
    assert.equal(defaultHome({ LOCALAPPDATA: 'local' }, 'win32'), join('local', 'proofloop'));
    assert.match(defaultHome({}, 'darwin'), /Application Support.proofloop$/);
    assert.equal(defaultHome({ PROOFLOOP_HOME: process.cwd() }, 'darwin'), process.cwd());
  });
});
