// `check` as a language model tool, for the editor's own agent. It can neither waive nor set a kind.
import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { UsageError } from '../core/domain/errors';
import { textForAgent } from '../core/session';
import { pathWithin } from '../core/util/paths';
import { listedNames, quoted } from '../core/util/wording';
import { Folder, foldersOnDisk, requireTrust } from './folders';
import type { CurrentRun } from './runs/current-run';
import type { Runs } from './runs/runs';
import { sentenceMarkdown } from './wording';

/** Models also leave an argument out by making it empty or null. */
const optionalText = z
  .string()
  .nullish()
  .transform((text) => text?.trim() || undefined);
const inputSchema = z.strictObject({ base: optionalText, folder: optionalText });

const STOPPED = 'The user stopped the check, so the change is not verified.';

function parseInput(input: unknown): z.infer<typeof inputSchema> {
  const parsed = inputSchema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  throw new UsageError(`The tool takes only base and folder.\n${z.prettifyError(parsed.error)}`);
}

/** An agent is not there to answer a list, so it is told what it may choose from. */
function folderNamed(wanted: string | undefined): vscode.WorkspaceFolder {
  const folders = foldersOnDisk();
  if (folders.length === 0) {
    throw new UsageError('No folder is open, so there is nothing to check.');
  }
  const isWanted = ({ name, uri }: vscode.WorkspaceFolder): boolean => {
    if (wanted === undefined || wanted === name) return true;
    return isAbsolute(wanted) && pathWithin(uri.fsPath, wanted) === '';
  };
  const [match, other] = folders.filter(isWanted);
  if (match && !other) return match;
  const paths = folders.map(({ uri }) => uri.fsPath);
  throw new UsageError(`Set folder to one of the open folders: ${listedNames(paths, 20)}.`);
}

export class CheckTool implements vscode.LanguageModelTool<unknown> {
  constructor(
    private readonly currentRun: CurrentRun,
    private readonly runs: Runs,
  ) {}

  /** What cannot be done is refused here, before the user is asked. */
  prepareInvocation({ input }: { input: unknown }): vscode.PreparedToolInvocation {
    requireTrust();
    const { base, folder } = parseInput(input);
    const change = base ? `the changes since ${quoted(base)}` : 'the uncommitted changes';
    const message =
      `proofloop will judge ${change} in ${quoted(folderNamed(folder).name)}. ` +
      "It runs the project's tests and builds, on the old code and on the new. " +
      'Where there is no sandbox, they have all your rights.';
    return {
      invocationMessage: 'Checking the change with proofloop',
      confirmationMessages: {
        title: "Run the project's tests?",
        message: new vscode.MarkdownString(sentenceMarkdown(message)),
      },
    };
  }

  async invoke(
    { input }: { input: unknown },
    token: vscode.CancellationToken,
  ): Promise<vscode.LanguageModelToolResult> {
    requireTrust();
    const { base, folder } = parseInput(input);
    const text = await this.check(await Folder.of(folderNamed(folder)), base, token);
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
  }

  private async check(
    folder: Folder,
    base: string | undefined,
    token: vscode.CancellationToken,
  ): Promise<string> {
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    const { currentRun, runs } = this;
    const result = await currentRun.stoppableBy(token, () => runs.check(folder, base));
    if (!result || result.stopReason === 'cancelled') return STOPPED;
    return textForAgent(currentRun.requireShown().session.state, result);
  }
}
