// Takes the second model's tests from its copy, and tries them on the old source.
import {
  describeFailures,
  hasPassed,
  hasTestFile,
  opinionRequest,
  ownFailures,
} from '../../checks';
import type { FileVersion } from '../../domain/files';
import type { Opinion } from '../../domain/opinion';
import type { RunContext } from '../../evidence';
import { compare } from '../../evidence/comparison';
import type { ToolResult } from '../../tools';
import { counted, listed } from '../../util/wording';
import type { Agent } from '../agent';

export interface WrittenTests extends Pick<Opinion, 'snapshot' | 'files'> {
  /** Files of which some change is no test. */
  ignored: string[];
}

export async function collectTests(main: RunContext, side: RunContext): Promise<WrittenTests> {
  const { base } = main.log.state;
  const written = new Map<string, FileVersion>();
  for (const path of side.log.state.edits.keys()) {
    const file = await side.workspace.read(path);
    if (!file) continue;
    written.set(path, { hash: await main.workspace.store(file.bytes), mode: file.version.mode });
  }
  const { changes, oldSource } = await compare(main, await main.workspace.derive(base, written));
  const own = changes.filter(({ path }) => written.has(path));

  const files: Opinion['files'] = [];
  for (const { path, before, role } of own.filter(({ inTests }) => inTests)) {
    const after = await main.workspace.versionAt(oldSource, path);
    files.push({
      path,
      before,
      after,
      role: role === 'test' || role === 'mixed' ? role : 'support',
    });
  }
  const versions = new Map(files.map(({ path, after }) => [path, after]));
  return {
    files,
    snapshot: await main.workspace.derive(base, versions),
    ignored: own.filter(({ inSource }) => inSource).map(({ path }) => path),
  };
}

/** The result is a failure unless some test of its own fails there, as it should. */
export async function tryOnOldSource(first: Agent, tests: WrittenTests): Promise<ToolResult> {
  const { run, gatherer, budget } = first;
  const paragraphs: string[] = [];
  if (tests.ignored.length > 0) {
    paragraphs.push(`What you did to the source is left out: ${listed(tests.ignored)}.`);
  }
  if (!hasTestFile(tests)) {
    paragraphs.push('You have written no test yet.');
    return { status: 'failed', output: paragraphs.join('\n\n') };
  }

  const { report } = await budget.offTheClock(() =>
    gatherer.obtainAside(() => opinionRequest(run.log.state, tests, tests.snapshot)),
  );
  const failing = ownFailures(run.log.state, tests, report).length;
  const passing = report.tests.filter(hasPassed).length;
  paragraphs.push(`On the old source: ${counted(failing, 'failure')} of yours, ${passing} passed.`);
  if (failing === 0) paragraphs.push('Only a test that fails here counts.');
  if (failing > 0 || passing === 0) paragraphs.push(describeFailures(report));
  return { status: failing > 0 ? undefined : 'failed', output: paragraphs.join('\n\n') };
}
