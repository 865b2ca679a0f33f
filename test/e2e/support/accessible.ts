import assert from 'node:assert/strict';
import axe from 'axe-core';

/** axe-core finds no serious fault in the panel, and nothing in it scrolls sideways. */
export async function assertAccessible(panel) {
  const frame = await (await panel.locator('body').elementHandle()).ownerFrame();
  if (!(await frame.evaluate('Boolean(window.axe)'))) await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate(
    'axe.run({ resultTypes: ["violations"], preload: false })',
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    ),
    [],
  );
  assert.deepEqual(
    await frame.evaluate(
      '[...document.querySelectorAll("body, main *")].filter((e) => getComputedStyle(e).overflowX === "auto" && e.scrollWidth > e.clientWidth).map((e) => e.className)',
    ),
    [],
  );
}

/** Checks the panel and saves its picture: in the dark theme, or with PROOFLOOP_THEMES=1 in all. */
export async function inspect(bench, name) {
  if (!process.env.PROOFLOOP_THEMES) {
    await assertAccessible(bench.panel);
    await bench.screenshot(name);
    return;
  }
  for (const theme of ['light', 'high-contrast', 'dark']) {
    await bench.useTheme(theme);
    await bench.panel.locator(`body.vscode-${theme}`).waitFor();
    await assertAccessible(bench.panel);
    await bench.screenshot(`${name} ${theme}`);
  }
}
