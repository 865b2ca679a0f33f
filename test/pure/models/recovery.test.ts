import assert from 'node:assert/strict';
import { ModelError, modelErrorKindSchema } from '../../../src/core/domain/model';
import { recoveryFor } from '../../../src/core/models';

describe('recoveryFor', () => {
  const step = (kind, failures, hints = {}) =>
    recoveryFor(new ModelError(kind, '', hints), failures);

  it('stops at once on a bad key or a spent quota, and tries the fallback on what one model may refuse', () => {
    assert.deepEqual(
      ['auth', 'quota', 'not-found', 'bad-request'].map((kind) => step(kind, 1).step),
      ['stop', 'stop', 'fallback', 'fallback'],
    );
  });

  it('gives up on every kind of error in the end', () => {
    for (const kind of modelErrorKindSchema.options)
      assert.match(step(kind, kind === 'adjusted' ? 8 : 6).step, /stop|fallback/, kind);
  });

  it('backs off, unless the service says how long, and never waits past a minute', () => {
    assert.deepEqual(
      [1, 2, 3].map((failures) => step('server', failures).waitMs),
      [500, 1000, 2000],
    );
    assert.deepEqual(
      [10, 86_400_000].map((retryAfterMs) => step('rate-limit', 1, { retryAfterMs }).waitMs),
      [10, 60_000],
    );
  });

  it('compacts on an overflow, and goes again at once after an adjustment', () => {
    assert.deepEqual(
      [step('context-overflow', 1), step('adjusted', 1)],
      [{ step: 'compact' }, { step: 'retry', waitMs: 0 }],
    );
  });
});
