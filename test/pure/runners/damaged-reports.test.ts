import assert from 'node:assert/strict';
import fc from 'fast-check';
import { REPORT_SAMPLES } from '../../support/report-samples';

const RUNS = Number(process.env.PROOFLOOP_FUZZ_RUNS ?? 300);
const statuses = ({ tests }) => tests.map(({ status }) => status);

for (const [name, { text, endMark, parse }] of Object.entries(REPORT_SAMPLES)) {
  describe(`a damaged ${name} report`, () => {
    const whole = text('got 1');

    it('has a gap or no tests, wherever it is cut off', async () => {
      const intact = await parse(whole);
      assert.deepEqual([statuses(intact), intact.gap], [['passed', 'failed'], undefined]);

      for (let length = 0; length < whole.lastIndexOf(endMark) + endMark.length; length += 1) {
        const { tests, gap } = await parse(whole.slice(0, length));
        assert.ok(gap !== undefined || tests.length === 0, `cut at ${length}`);
      }
    });

    it('is parsed without a crash after pieces are moved, dropped or made up', async () => {
      const piece = fc.oneof(
        fc.string({ unit: 'binary' }),
        fc
          .tuple(fc.nat(whole.length), fc.nat(120))
          .map(([at, length]) => whole.slice(at, at + length)),
      );
      const edits = fc.array(fc.tuple(fc.nat(whole.length), fc.nat(40), piece), { maxLength: 5 });
      await fc.assert(
        fc.asyncProperty(edits, async (changes) => {
          const damaged = changes.reduce(
            (rest, [at, cut, added]) => rest.slice(0, at) + added + rest.slice(at + cut),
            whole,
          );
          assert.ok(
            statuses(await parse(damaged)).every((status) =>
              ['passed', 'failed', 'skipped', 'todo'].includes(status),
            ),
          );
        }),
        { seed: 1, numRuns: RUNS },
      );
    });

    it('keeps a failure whose message is a long run of one piece', async () => {
      for (const piece of ['\n', ' ', 'a.', 'test ', '/'])
        assert.deepEqual(statuses(await parse(text(piece.repeat(200_000)))), ['passed', 'failed']);
    });
  });
}
