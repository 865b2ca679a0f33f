// `proofloop action`: the one step of action.yml.
import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { messageOf } from '../../core/domain/errors';
import { EXIT } from '../exit-status';
import type { Flags } from '../flags';
import { checkChange } from '../run-commands';
import { printLines } from '../terminal';
import { flagsOfInputs } from './inputs';
import { lineAfterPatch } from './line-map';
import { findPullRequest, patchTowards, type PullRequest } from './pull-request';
import {
  type Annotation,
  annotationCommand,
  annotationsOf,
  outputLines,
} from './workflow-commands';

/** Through these a test could write the summary, set outputs, or change the steps that follow. */
const RUNNER_FILES = ['OUTPUT', 'STEP_SUMMARY', 'ENV', 'PATH', 'STATE'].map(
  (name) => `GITHUB_${name}`,
);

interface Report {
  status: number;
  summary: string;
  outputs: Record<string, string>;
  annotations: Annotation[];
}

export async function action({ cwd }: Flags): Promise<number> {
  const env: NodeJS.ProcessEnv = { INPUT_WORKING_DIRECTORY: cwd, ...process.env };
  for (const name of RUNNER_FILES) delete process.env[name];

  // The log holds names and messages from the branch, which the runner must not obey.
  const token = randomUUID();
  printLines([`::stop-commands::${token}`]);
  const report = await judgePullRequest(env).catch(reportOfFailure);
  printLines([`::${token}::`, ...report.annotations.map(annotationCommand)]);

  if (env.GITHUB_STEP_SUMMARY) await appendFile(env.GITHUB_STEP_SUMMARY, report.summary);
  if (env.GITHUB_OUTPUT) await appendFile(env.GITHUB_OUTPUT, outputLines(report.outputs));
  return report.status;
}

async function judgePullRequest(env: NodeJS.ProcessEnv): Promise<Report> {
  const flags = flagsOfInputs(env);
  const pull = await findPullRequest(flags.cwd, env);
  const { session, status } = await checkChange({ ...flags, base: pull.base });
  const result = session.result();
  const { verdict, kind, headline } = result;
  const annotations: Annotation[] = [];
  for (const annotation of annotationsOf(result, pull.prefix)) {
    annotations.push(await placedInBranch(annotation, flags, pull));
  }
  const outputs = { verdict, kind, headline, base: pull.base };
  return { status, summary: session.markdown(), outputs, annotations };
}

/** GitHub's diff counts the branch's lines, and the merge may have moved them. */
async function placedInBranch(
  annotation: Annotation,
  { cwd }: Flags,
  { mergedHead }: PullRequest,
): Promise<Annotation> {
  const { file, line } = annotation;
  if (!mergedHead || file === undefined || line === undefined) return annotation;
  const patch = await patchTowards(cwd, mergedHead, file).catch(() => '');
  return { ...annotation, line: lineAfterPatch(patch, line) };
}

function reportOfFailure(error: unknown): Report {
  const headline = 'the change could not be judged';
  return {
    status: EXIT.usage,
    summary: `## proofloop: ${headline}\n\nThe step's error says why.\n`,
    outputs: { verdict: 'unverified', headline },
    annotations: [{ level: 'error', title: `proofloop: ${headline}`, message: messageOf(error) }],
  };
}
