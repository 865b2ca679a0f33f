import assert from 'node:assert/strict';
import fc from 'fast-check';
import { StoreError } from '../../../src/core/domain/errors';
import { splitLines } from '../../../src/core/edits/lines';
import { withoutSaves } from '../../../src/core/evidence/saves';
import { leftTurns } from '../../../src/core/state';
import { fuzzing } from '../../support/fuzz';
import { Killed, MemoryReview } from '../../support/memory-review';

const BASE = {
  a: 'a1\na2\n}\n\na3\na4\n}\n\na5\n',
  b: '\xef\xbb\xbfb1\r\nb2\r\nb3\r\nb4',
  c: 'caf\xe9\nc2\nc3\n',
};
const BOM = /^\xef\xbb\xbf/;

const path = fc.constantFrom('a', 'a', 'a', 'b', 'c', 'new');
const edit = fc.record({
  path,
  at: fc.nat(11),
  remove: fc.nat(2),
  add: fc.array(fc.constantFrom('own', 'own', 'own', '}', ''), { maxLength: 3 }),
});
const target = fc.record({
  scope: fc.constantFrom('hunk', 'hunk', 'file', 'run'),
  pick: fc.nat(9),
});
const fault = fc.option(fc.record({ number: fc.nat(9), error: fc.constantFrom('kill', 'full') }), {
  freq: 2,
  nil: undefined,
});
const step = (type, fields = {}, weight = 1) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), ...fields }),
});
const steps = fc.array(
  fc.oneof(
    step('toolEdits', { edit }, 7),
    step('toolDeletes', { path }),
    step('userSaves', { edit }, 3),
    step('userTypes', { edit }, 2),
    step('commandRuns', { edit, users: edit, inEditor: fc.boolean() }, 2),
    step('keep', { target }, 2),
    step('undo', { target, includeKept: fc.boolean(), fault }, 5),
    step('goBack', { pick: fc.nat(9), fault }, 4),
    step('redo', { fault }, 3),
    step('stash'),
    step('pop'),
    step('restart'),
  ),
  { minLength: 4, maxLength: 24, size: 'max' },
);

const userLinesIn = (...maps) =>
  new Set(maps.flatMap((map) => [...map.values()].join('\n').match(/user\d+;/g) ?? []));

class Player {
  world = new MemoryReview(BASE);
  #lineCount = 0;
  #stash;
  /** Written outside the editor during a command, so nobody can know whose they are. */
  #unknowable = new Set();
  /** Lines of the user's that an undo or a redo has taken off the disk. */
  #taken = new Set();
  #moved = new Set();
  /** Lines of the user's that the run removed. After an undo, going back can remove them again. */
  #removedByRun = new Set();

  #edited(text = '', { at, remove, add }, author) {
    const [bom = ''] = BOM.exec(text) ?? [];
    const lines = splitLines(text.slice(bom.length));
    const end = text.includes('\r\n') ? '\r\n' : '\n';
    const added = add.map(
      (line) => (line === 'own' ? `${author}${++this.#lineCount};` : line) + end,
    );
    lines.splice(at % (lines.length + 1), remove, ...added);
    return bom + lines.join('');
  }

  toolEdits({ edit }) {
    this.world.save(edit.path);
    this.world.byTool({ [edit.path]: this.#edited(this.world.disk.get(edit.path), edit, 'run') });
  }

  toolDeletes({ path }) {
    this.world.save(path);
    if (this.world.disk.has(path)) this.world.byTool({ [path]: undefined });
  }

  userTypes({ edit }) {
    const { buffers, disk } = this.world;
    const text = buffers.get(edit.path) ?? disk.get(edit.path);
    buffers.set(edit.path, this.#edited(text, edit, 'user'));
  }

  userSaves({ edit }) {
    this.userTypes({ edit });
    this.world.save(edit.path);
  }

  /** The user saves the file, and then the command changes it too. */
  async commandRuns({ edit, users, inEditor }) {
    const { world } = this;
    const { path } = edit;
    const start = world.disk.get(path);
    const known = userLinesIn(world.disk);
    this.userSaves({ edit: { ...users, path } });
    const saved = world.disk.get(path);
    const [{ after }] = world.change({ [path]: this.#edited(saved, edit, 'command') });
    const bytesOf = (text) => (text === undefined ? null : Buffer.from(text, 'latin1'));
    const saves = inEditor ? [{ path, before: bytesOf(start), after: bytesOf(saved) }] : [];
    const change = { path, before: world.store(start), after };
    const changes = await withoutSaves(world.run.workspace, change, saves);
    world.record({ type: 'changed', changes, snapshot: 'now' });
    if (inEditor) return;
    for (const line of userLinesIn(world.disk)) if (!known.has(line)) this.#unknowable.add(line);
  }

  stash() {
    if (this.#stash) return;
    this.#stash = this.world.disk;
    this.world.disk = new Map(Object.entries(BASE));
  }

  /** As git does, it leaves the files that have changed since. */
  pop() {
    if (!this.#stash) return;
    for (const path of ['a', 'b', 'c', 'new']) {
      if (this.world.disk.get(path) === BASE[path]) this.world.write(path, this.#stash.get(path));
    }
    this.#stash = undefined;
  }

  async restart() {
    const listed = await this.world.review();
    this.world = this.world.reopened();
    assert.deepEqual(await this.world.review(), listed);
  }

  async #select({ scope, pick }) {
    const files = await this.world.review();
    if (scope === 'run' || files.length === 0) return undefined;
    const { path, hunks } = files[pick % files.length];
    return [scope === 'file' ? { path } : { path, hunks: [hunks[pick % hunks.length].id] }];
  }

  async keep({ target }) {
    const { files } = this.world;
    await this.world.keep({ files: await this.#select(target) });
    assert.deepEqual(this.world.files, files);
  }

  async undo({ target, includeKept, fault }) {
    const request = { files: await this.#select(target), includeKept };
    const withBuffers = new Map([...this.world.disk, ...this.world.buffers]);
    const undosBefore = JSON.stringify(this.world.state.redoStack);
    const hadPartialUndo = this.world.state.redoStack.at(-1)?.partial;

    const { result, lost } = await this.#restore(fault, (world) => world.undo(request));

    const { world } = this;
    if (result) {
      assert.ok(includeKept || result.taken.every(({ kept }) => !kept), 'kept work was taken');
    }
    for (const line of lost) {
      assert.ok(this.#mayBeTaken(line), `${line} is the user's, and was taken`);
    }
    const again = world.reopened();
    if (JSON.stringify(world.state.redoStack) !== undosBefore) await again.redo();
    // Redo then reverses the undo that was cut off as well.
    if (hadPartialUndo) return;
    assert.deepEqual(new Map([...again.disk, ...again.buffers]), withBuffers);
  }

  async goBack({ pick, fault }) {
    const { turns, undoCount, main } = this.world.state;
    if (turns.length === 0) return;
    const withBuffers = new Map([...this.world.disk, ...this.world.buffers]);
    const conversation = [...main.items];
    const turn = turns[pick % turns.length];

    const { result, lost } = await this.#restore(fault, (world) => world.goBack(turn.number));

    for (const line of lost) {
      const isNamed = !result || result.taken.some(({ owner }) => owner === 'unknown');
      const mayGo = this.#moved.has(line) || this.#removedByRun.has(line);
      assert.ok(mayGo || (this.#unknowable.has(line) && isNamed), `${line} is the user's`);
    }
    const again = this.world.reopened();
    if (again.state.undoCount > undoCount) {
      assert.equal(again.state.main.items.at(-1).callId, turn.actions[0].call.id);
      await again.redo();
    }
    assert.deepEqual(new Map([...again.disk, ...again.buffers]), withBuffers);
    assert.deepEqual(again.state.main.items, conversation);
  }

  /** A diff can see a line as moved: one hunk removes it, and another adds it. */
  #mayBeTaken(line) {
    return this.#unknowable.has(line) || this.#moved.has(line);
  }

  noteRemovedLines() {
    const { state, stored } = this.world;
    const linesOf = (version) => userLinesIn([stored.get(version?.hash)]);
    for (const { type, change } of [...state.histories.values()].flat()) {
      if (type !== 'changed') continue;
      const after = linesOf(change.after);
      for (const line of linesOf(change.before)) if (!after.has(line)) this.#removedByRun.add(line);
    }
  }

  async noteMovedLines() {
    for (const { hunks } of await this.world.review()) {
      const removed = hunks.flatMap(({ oldLines }) => oldLines).join('');
      const added = hunks.filter(({ conflict }) => !conflict).flatMap(({ newLines }) => newLines);
      for (const line of added.join('').match(/user\d+;/g) ?? []) {
        if (removed.includes(line)) this.#moved.add(line);
      }
    }
  }

  async redo({ fault }) {
    if (this.world.state.redoStack.length === 0) return;
    await this.#restore(fault, (world) => world.redo());
  }

  async #restore(fault, work) {
    const before = userLinesIn(this.world.disk, this.world.buffers);
    const onDisk = new Map([...this.world.disk, ...this.world.buffers]);
    this.world.fault = fault && { ...fault };
    const result = await work(this.world).catch((error) => {
      if (!(error instanceof Killed || error instanceof StoreError)) throw error;
    });
    this.world.fault = undefined;
    if (!result) {
      this.world = this.world.reopened();
      await this.world.settle();
    }
    const after = userLinesIn(this.world.disk, this.world.buffers);
    const shown = userLinesIn(onDisk);
    const lost = [...before].filter((line) => shown.has(line) && !after.has(line));
    for (const line of lost) this.#taken.add(line);
    for (const line of after) this.#taken.delete(line);
    return { result, lost };
  }

  /** Redoes everything, moving aside what is in the way, and sees each line that was taken. */
  async assertAllCanComeBack() {
    const world = this.world.reopened();
    const seen = userLinesIn(world.disk, world.buffers, this.#stash ?? new Map());
    while (world.state.redoStack.length > 0) {
      const { conflicts } = await world.redo();
      for (const line of userLinesIn(world.disk)) seen.add(line);
      for (const path of conflicts) world.write(path, undefined);
    }
    // Once the run has gone on, the way to what was left is to go back to those turns.
    for (const { number } of leftTurns(world.state)) {
      const there = world.reopened();
      for (const path of [...there.disk.keys(), ...there.buffers.keys()]) {
        there.save(path);
        there.write(path, undefined);
      }
      await there.goBack(number);
      for (const line of userLinesIn(there.disk)) seen.add(line);
    }
    // What a redo took was removed by the run, so the journal names a version that holds it.
    const named = [...world.state.histories.values()]
      .flat()
      .flatMap((entry) => (entry.type === 'changed' ? (entry.change.before?.hash ?? []) : []));
    for (const line of userLinesIn(named.map((hash) => world.stored.get(hash)))) seen.add(line);
    assert.deepEqual(
      [...this.#taken].filter((line) => !seen.has(line)),
      [],
    );
  }
}

describe('random sequences of edits, keeps, undos, returns to a turn, redos, stashes and kills', function () {
  this.timeout(0);

  it("never put a line of the user's beyond recovery, and redo gives the same bytes", async () => {
    const property = fc.asyncProperty(steps, async (sequence) => {
      const player = new Player();
      for (const step of sequence) {
        await player[step.type](step);
        await player.noteMovedLines();
        player.noteRemovedLines();
      }
      await player.assertAllCanComeBack();
    });

    await fc.assert(property, fuzzing(80));
  });

  it('going to any turn, in any order, gives its files, and leaves all of them to undo', async () => {
    const moves = fc.array(fc.oneof(edit, fc.nat(9)), { minLength: 3, maxLength: 14 });
    const property = fc.asyncProperty(moves, async (sequence) => {
      const player = new Player();
      const { world } = player;
      const afterTurns = [];
      for (const move of sequence) {
        if (typeof move === 'object') {
          player.toolEdits({ edit: move });
          afterTurns.push(world.files);
        } else if (afterTurns.length > 0) {
          const index = move % afterTurns.length;
          assert.deepEqual((await world.goBack(index + 1)).left, []);
          assert.deepEqual(world.files, afterTurns[index]);
        }
      }

      await world.undo();
      assert.deepEqual(world.files, BASE);
    });

    await fc.assert(property, fuzzing(60));
  });

  it("undo gives exactly the user's edits, however close they are to the run's", async () => {
    const lineEdit = fc.record({
      author: fc.constantFrom('run', 'user', 'nobody'),
      kind: fc.constantFrom('replace', 'split'),
      turn: fc.nat(3),
    });
    const property = fc.asyncProperty(fc.array(lineEdit, { minLength: 2 }), async (edits) => {
      const textWith = (isMade) =>
        edits
          .map((one, index) => {
            if (one.author === 'nobody' || !isMade(one)) return `line ${index}\n`;
            const line = `${one.author} ${index}\n`;
            return one.kind === 'split' ? `${line}more of ${line}` : line;
          })
          .join('');
      const world = new MemoryReview({ a: textWith(() => false) });
      for (const now of [0, 1, 2, 3]) {
        world.byTool({
          a: textWith(({ author, turn }) => turn < now || (turn === now && author === 'run')),
        });
        world.write(
          'a',
          textWith(({ turn }) => turn <= now),
        );
      }

      assert.deepEqual((await world.undo()).left, []);
      assert.equal(
        world.disk.get('a'),
        textWith(({ author }) => author === 'user'),
      );
    });

    await fc.assert(property, fuzzing(50));
  });
});
