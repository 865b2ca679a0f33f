import assert from 'node:assert/strict';
import { changedFiles } from '../../../src/core/state';
import { Killed, MemoryReview } from '../../support/memory-review';

/** Fifteen numbered lines, but for those given. */
const lines = (changed = {}) =>
  Array.from({ length: 15 }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join(
    '',
  );
const CART = { 2: 'run 2', 6: 'run 6', 10: 'run 10' };
const TAX = { 4: 'run 4', 8: 'run 8' };

function afterRun() {
  const world = new MemoryReview({ cart: lines(), tax: lines() });
  world.byTool({ cart: lines(CART), tax: lines(TAX) });
  return world;
}

async function hunkAt(world, path, line) {
  const { id } = (await world.hunks(path)).find(({ newStart }) => newStart === line);
  return { files: [{ path, hunks: [id] }] };
}

const startsOf = (hunks) => hunks.map(({ newStart }) => newStart);

describe('the review', () => {
  it("leaves the user's edits unmarked and in place, even beside a hunk", async () => {
    const world = afterRun();
    const mine = { 5: 'mine 5', 14: 'mine 14' };
    world.write('cart', lines({ ...CART, ...mine }));
    assert.deepEqual(startsOf(await world.hunks('cart')), [2, 6, 10]);

    await world.keep(await hunkAt(world, 'cart', 2));
    await world.undo();
    assert.deepEqual(world.files, { cart: lines({ 2: 'run 2', ...mine }), tax: lines() });

    await world.redo();
    assert.deepEqual(world.files, { cart: lines({ ...CART, ...mine }), tax: lines(TAX) });
  });

  it('redoes one undo after another, also after a restart', async () => {
    const world = afterRun();
    await world.undo(await hunkAt(world, 'cart', 6));
    await world.undo();

    const restarted = world.reopened();
    await restarted.redo();
    assert.equal(restarted.files.cart, lines({ 2: 'run 2', 10: 'run 10' }));
    await restarted.redo();
    assert.deepEqual(restarted.files, afterRun().files);
    assert.deepEqual(changedFiles(restarted.state), ['cart', 'tax']);
    await assert.rejects(restarted.redo(), /nothing to redo/);
  });

  it('takes kept work only when asked to, and lists it first', async () => {
    const world = afterRun();
    await world.keep({ files: [{ path: 'tax' }] });
    world.byTool({ tax: lines({ ...TAX, 4: 'again' }) });

    await world.undo();
    await world.undo();
    assert.equal(world.files.tax, lines(TAX));

    const { taken } = await world.previewUndo({ includeKept: true });
    assert.deepEqual(
      taken.map(({ line, kept }) => [line, kept]),
      [
        [4, true],
        [8, true],
      ],
    );
    await world.undo({ includeKept: true });
    assert.deepEqual([world.files.tax, await world.review()], [lines(), []]);
  });

  it('finds a hunk by its id after lines have moved, and tells identical hunks apart', async () => {
    const world = new MemoryReview({ a: 'x\n1\nx\n2\nx\n' });
    world.byTool({ a: 'y\n1\ny\n2\ny\n' });
    const [first, second] = [await hunkAt(world, 'a', 1), await hunkAt(world, 'a', 3)];
    world.write('a', '\ny\n1\ny\n2\ny\n');

    await world.undo(first);
    await world.undo(first);
    await world.undo(second);

    assert.equal(world.files.a, '\nx\n1\nx\n2\ny\n');
  });

  it('takes up a hunk that comes back, on disk or in a buffer', async () => {
    const world = afterRun();
    const before = await world.hunks('cart');
    await world.undo();
    assert.deepEqual(await world.hunksIn('cart', lines(CART)), before);

    world.write('cart', lines({ ...CART, 7: 'mine' }));
    assert.deepEqual(await world.hunks('cart'), before);
  });

  it('finds nothing of the run in a file that is checked out again', async () => {
    const world = new MemoryReview({ a: 'a\n}\n\nb\n' });
    world.byTool({ a: 'a\n\n}\nb\n' });
    world.write('a', 'a\n\n}\nmine\nb\n');
    world.byTool({ a: 'a\n\n}\nrun\nb\n' });

    world.write('a', 'a\n}\n\nb\n');

    assert.deepEqual([await world.review(), (await world.undo()).restored], [[], []]);
  });

  it('follows hunks into a buffer that has other line ends', async () => {
    const world = afterRun();
    const buffer = `typed\n${lines(CART)}`.replaceAll('\n', '\r\n');

    assert.deepEqual(startsOf(await world.hunksIn('cart', buffer)), [3, 7, 11]);
  });

  it('leaves a file whole if the user edited a hunk of it, until that hunk is kept', async () => {
    const world = afterRun();
    world.write('cart', lines({ ...CART, 6: 'mine' }));

    assert.deepEqual((await world.undo()).left, [{ path: 'cart', reason: 'conflict' }]);
    assert.equal(world.files.cart, lines({ ...CART, 6: 'mine' }));
    await world.keep(await hunkAt(world, 'cart', 6));
    await world.undo();
    assert.equal(world.files.cart, lines({ 6: 'mine' }));
  });

  it('does not delete a new file to which the user has added', async () => {
    const world = new MemoryReview();
    world.byTool({ a: 'run\n' });
    world.write('a', 'run\nmine\n');

    assert.equal((await world.hunks('a'))[0].conflict, true);
    assert.deepEqual((await world.undo()).conflicts, ['a']);
  });

  it("does not join an old last line to the user's next one", async () => {
    const world = new MemoryReview({ a: 'one\r\nlast' });
    world.byTool({ a: 'one\r\nrun\r\n' });
    world.write('a', 'one\r\nrun\r\nmine\r\n');

    await world.undo();

    assert.equal(world.files.a, 'one\r\nlast\r\nmine\r\n');
  });

  it('undoes one hunk of a UTF-16 file', async () => {
    const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16().toString('latin1');
    const world = new MemoryReview({ a: wide('é\n\u0a0a\nb\n') });
    world.byTool({ a: wide('è\n\u0a0a\nc\n') });

    await world.undo(await hunkAt(world, 'a', 1));

    assert.equal(world.files.a, wide('é\n\u0a0a\nc\n'));
  });

  it('puts no legacy bytes into a file that the user has converted to UTF-8', async () => {
    const world = new MemoryReview({ a: '\xe9\n-\n\xe8\n' });
    world.byTool({ a: '\xe9\n-\nrun\n' });
    world.write('a', '\xc3\xa9\n-\nrun\n');

    assert.deepEqual((await world.undo()).conflicts, ['a']);
  });

  it('saves an unsaved file first, and changes nothing if it cannot', async () => {
    const world = afterRun();
    world.buffers.set('cart', lines({ ...CART, 1: 'typed' }));
    const { save } = world.run.host.editor;

    world.run.host.editor.save = async () => undefined;
    await assert.rejects(world.undo(), /could not be saved/);
    assert.deepEqual(world.files, afterRun().files);

    world.run.host.editor.save = save;
    await world.undo();
    assert.equal(world.files.cart, lines({ 1: 'typed' }));
  });

  it('redoes file by file, and a file in conflict once it is moved aside', async () => {
    const world = afterRun();
    await world.undo();
    world.write('cart', lines({ 2: 'my own try' }));

    const { restored, conflicts } = await world.redo();
    assert.deepEqual([restored, conflicts], [['tax'], ['cart']]);

    world.write('cart', undefined);
    await world.redo();
    assert.deepEqual(world.files, afterRun().files);
  });

  it('redoes a killed undo and the one that finished it as one', async () => {
    const killed = afterRun();
    killed.fault = { number: 6, error: 'kill' };
    await assert.rejects(killed.undo(), Killed);
    assert.deepEqual(killed.files, { cart: lines(), tax: lines(TAX) });

    const world = killed.reopened();
    await world.undo();
    await world.redo();

    assert.deepEqual(world.files, afterRun().files);
  });
});

describe('a file that a command moved', () => {
  it('stays if another took its old name, and the user has changed that one', async () => {
    const world = new MemoryReview({ config: 'only copy\n' });
    world.byCommand({ backup: 'only copy\n', config: 'example\n' });
    world.write('config', 'example, edited\n');

    assert.deepEqual((await world.undo()).left, [
      { path: 'backup', reason: 'moved' },
      { path: 'config', reason: 'conflict' },
    ]);
  });

  it('goes back to its old name, even if only the new one is undone', async () => {
    const world = new MemoryReview({ old: 'data\n' });
    world.byCommand({ old: undefined, between: 'data\n' });
    world.byCommand({ between: undefined, new: 'data\n' });

    const { taken } = await world.undo({ files: [{ path: 'new' }] });

    assert.deepEqual(world.files, { old: 'data\n' });
    assert.ok(taken.every(({ owner }) => owner === 'unknown'));
  });

  it('stays if its old contents are lost', async () => {
    const world = new MemoryReview({ big: 'huge' });
    world.unstorable.add('huge');
    world.byCommand({ big: undefined, 'big.gz': 'packed' });

    assert.deepEqual((await world.undo()).left, [
      { path: 'big', reason: 'not-stored' },
      { path: 'big.gz', reason: 'moved' },
    ]);
    assert.deepEqual(world.files, { 'big.gz': 'packed' });
  });

  it('stays if it came from an ignored place', async () => {
    const world = new MemoryReview();
    world.byCommand({ data: 'only copy' }, { movedIn: ['data'] });

    assert.deepEqual((await world.undo()).left, [{ path: 'data', reason: 'moved' }]);
  });
});

describe('the events of format 1', () => {
  it('say which hunks were kept', async () => {
    const world = afterRun();
    const baseline = world.store(lines({ 6: 'run 6' }));
    world.record({ type: 'reviewed', path: 'cart', baseline, done: false });
    world.record({ type: 'reviewed', path: 'tax', baseline: null, done: true });

    await world.undo();
    assert.deepEqual(world.files, { cart: lines({ 6: 'run 6' }), tax: lines(TAX) });
    await world.undo({ includeKept: true });
    assert.deepEqual(world.files, { cart: lines(), tax: lines() });
  });

  it('hold an undo that can be redone, and a redo that can be undone', async () => {
    const world = afterRun();
    const changes = world.change({ cart: lines(), tax: lines() });
    world.record({ type: 'undone', changes, paths: ['cart', 'tax'] });

    const redoneNow = world.reopened();
    await redoneNow.redo();
    assert.deepEqual(redoneNow.files, afterRun().files);

    world.change(afterRun().files);
    world.record({ type: 'redone' });
    assert.deepEqual([changedFiles(world.state), world.state.redoStack], [['cart', 'tax'], []]);
    await world.undo();
    assert.deepEqual(world.files, { cart: lines(), tax: lines() });
  });
});
