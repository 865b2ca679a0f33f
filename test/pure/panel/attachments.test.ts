import assert from 'node:assert/strict';
import { bestPaths } from '../../../src/extension/attachments/matching';
import { Tray } from '../../../src/extension/attachments/tray';
import { looksLikeFailure } from '../../../src/webview/dock/failure-text';
import { completed, mentionAt } from '../../../src/webview/dock/mention';
import { image } from '../../support/attachments';

describe('a mention', () => {
  /** `|` is the caret. */
  const at = (marked) => mentionAt(marked.replace('|', ''), marked.indexOf('|'));

  it('begins with an @ at the start of a word', () => {
    const texts = [
      '@|',
      'See @src/ca|',
      'a\n@b|',
      '(@b|',
      'me@example.org|',
      'x@1|',
      '@a |',
      '|@a',
    ];
    assert.deepEqual(
      texts.map((text) => at(text)?.query),
      ['', 'src/ca', 'b', 'b', undefined, undefined, undefined, undefined],
    );
  });

  it('is replaced whole, and the words around it stay', () => {
    const complete = (marked) => completed(marked.replace('|', ''), at(marked), 'src/$&.js');
    assert.deepEqual(complete('In @ca|rt.js only'), { text: 'In @src/$&.js only', caret: 14 });
    assert.equal(complete('In (@ca|).').text, 'In (@src/$&.js ).');
  });
});

describe('the files that fit a mention', () => {
  const paths = [
    'lib/chart.js',
    'cart/index.js',
    'a/Shopcart.js',
    'test/cart.test.js',
    'src/Cart.js',
    'c/a/r/t.js',
  ];

  it('are ranked by how the name fits, and then by length', () => {
    const best = [
      'src/Cart.js',
      'test/cart.test.js',
      'a/Shopcart.js',
      'cart/index.js',
      'lib/chart.js',
    ];
    assert.deepEqual(bestPaths(paths, 'CART', 9), best);
    assert.deepEqual(bestPaths(paths, 'cart', 2), best.slice(0, 2));
  });

  it('are found by their folders, with either slash', () => {
    assert.deepEqual(bestPaths(paths, 'te\\cart', 9), ['test/cart.test.js']);
    assert.deepEqual(bestPaths(paths, '.*', 9), []);
  });
});

describe('pasted text', () => {
  const among = (line) => `first\n${line}\nlast`;

  for (const line of [
    '    at total (/shop/src/cart.js:3:9)',
    '\tat shop.Cart.total(Cart.java:12)',
    'Traceback (most recent call last):',
    'E       assert 10 == 6',
    '--- FAIL: TestTotal (0.00s)',
    '\u001b[31mFAIL\u001b[0m test/cart.test.js',
    "thread 'main' panicked at src/main.rs:2:5:",
    "src/cart.ts(3,9): error TS2304: Cannot find name 'sum'.",
    './cart.go:3:9: undefined: sum',
  ]) {
    it(`is a failure with the line ${JSON.stringify(line)}`, () => {
      assert.ok(looksLikeFailure(among(line)));
      assert.ok(!looksLikeFailure(line));
    });
  }

  it('stays the words of the user where a person wrote it', () => {
    const lines = [
      'The tests FAIL.',
      'See src/cart.js:3 for the error: it is wrong.',
      'at 10:30',
      '  error: null,',
    ];
    assert.deepEqual(lines.map(among).filter(looksLikeFailure), []);
  });
});

describe('the attachments in the box', () => {
  const file = (text, root = '/a') => ({ root, attachment: { kind: 'file', label: 'x.js', text } });

  it('hold a file once, and its namesake of another folder beside it', () => {
    const tray = new Tray();
    for (const item of [file('old'), file('other', '/b'), file('new')]) tray.add(item);
    assert.deepEqual(tray.items, [file('new'), file('other', '/b')]);
  });

  it('refuse one too many, and keep the rest', () => {
    const tray = new Tray();
    for (let count = 0; count < 5; count++) tray.paste(image());
    assert.throws(() => tray.paste(image()), /at most 5 images\. Remove one first/);
    for (let count = 0; count < 5; count++) tray.paste({ kind: 'paste', text: 'a' });
    assert.throws(() => tray.add(file('')), /at most 10 attachments/);
    assert.equal(new Set(tray.items.map(({ attachment }) => attachment.label)).size, 10);
  });
});
