/** Quick and seeded by default. For a long run: FUZZ_SCALE=100 FUZZ_SEED=7 npx mocha --timeout 0 test/unit/policy/*.test.ts */
export const fuzzing = (numRuns) => ({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1) });
