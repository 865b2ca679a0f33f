// Runs inside the extension host. host.test.ts bundles it.
import Mocha from 'mocha';

export async function run() {
  const mocha = new Mocha({ timeout: 60_000, slow: 10_000, color: false });
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./activation');
  await import('./editor-model');
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures) throw new Error(`${failures} tests failed in the extension host.`);
}
