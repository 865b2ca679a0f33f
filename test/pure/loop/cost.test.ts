import assert from 'node:assert/strict';
import { mergeOptions } from '../../../src/core/session/options';
import { costOf, weightOf } from '../../../src/core/state';

describe('cached input', () => {
  const usage = { inputTokens: 13e6, cachedTokens: 10e6, cacheWriteTokens: 2e6, outputTokens: 1e6 };
  const prices = { inputPrice: 4, outputPrice: 20 };

  it('costs a tenth to read, or its own price, and a quarter more to write', () => {
    assert.equal(costOf(usage, prices), 4 + 4 + 10 + 20);
    assert.equal(costOf(usage, { ...prices, cachedPrice: 0 }), 4 + 0 + 10 + 20);
  });

  it('counts a tenth against the budget of tokens', () => {
    assert.equal(weightOf(usage), 5e6);
  });
});

describe('prices', () => {
  for (const [given, message] of [
    [{ maxCost: 1, outputPrice: 10 }, /Set the input price \(--input-price\)\.$/],
    [{ maxCost: 1, inputPrice: 0 }, /Set the output price \(--output-price\)\.$/],
    [{ cachedPrice: 1 }, /cached price needs the input price/],
    [{ cachedPrice: 3, inputPrice: 0.3 }, /cached price, 3, is above the input price, 0.3/],
  ]) {
    it(`are refused as ${JSON.stringify(given)}`, () => {
      assert.throws(() => mergeOptions({}, given), { message });
    });
  }

  it('of an older run do not keep it from going on', () => {
    assert.equal(mergeOptions({ maxCost: 1, outputPrice: 10 }, { maxTurns: 3 }).maxCost, 1);
  });
});
