export function keysInEnvironment(): string[] {
  const { PROOFLOOP_API_KEY = '', OPENAI_API_KEY = '' } = process.env;
  return [PROOFLOOP_API_KEY, OPENAI_API_KEY].filter((key) => key !== '');
}
