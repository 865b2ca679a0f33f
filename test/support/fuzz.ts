/** fast-check's options: seeded and quick, unless PROOFLOOP_FUZZ_RUNS asks for more inputs. */
export const fuzzing = (numRuns) => ({
  seed: 1,
  numRuns: Number(process.env.PROOFLOOP_FUZZ_RUNS ?? numRuns),
});
