import type { Host } from '../../core/domain/ports';
import type { StandingDecision } from '../../core/domain/standing';
import { forgetDecision, listDecisions } from '../../core/session';
import type { DecisionView } from '../../protocol';
import { type Folder, openFolders } from '../folders';
import type { CurrentRun } from './current-run';

/** What the user has allowed or waived, in every folder and in the run on show. */
export class StandingDecisions {
  constructor(
    private readonly currentRun: CurrentRun,
    private readonly hostFor: (folder: Folder) => Host,
  ) {}

  async list(): Promise<DecisionView[]> {
    const folders = await openFolders();
    const lists = await Promise.all(folders.map((folder) => this.listIn(folder)));
    return lists.flat();
  }

  async remove({ root, kind, id }: DecisionView): Promise<void> {
    const { shown } = this.currentRun;
    const isWaiver = kind === 'failure' || kind === 'waiver';
    if (isWaiver && shown?.folder.root === root) return this.withdrawWaiver(id);
    const folder = (await openFolders()).find((open) => open.root === root);
    if (folder) await forgetDecision(this.hostFor(folder), root, { kind, id });
  }

  /** Of the run on show. */
  async withdrawWaiver(id: string): Promise<void> {
    const { session } = this.currentRun.requireShown();
    this.currentRun.requireFree();
    await session.withdrawWaiver(id);
  }

  private async listIn(folder: Folder): Promise<DecisionView[]> {
    const remembered = await listDecisions(this.hostFor(folder), folder.root);
    const isRemembered = ({ id }: StandingDecision): boolean =>
      remembered.some((other) => other.kind === 'failure' && other.id === id);
    const ofRun = this.waiversIn(folder).filter((waiver) => !isRemembered(waiver));
    return [...remembered, ...ofRun].map((decision) => ({
      ...decision,
      root: folder.root,
      folder: folder.label,
    }));
  }

  private waiversIn({ root }: Folder): StandingDecision[] {
    const { shown } = this.currentRun;
    if (shown?.folder.root !== root) return [];
    const { checks } = shown.session.result();
    return checks
      .flatMap(({ findings = [] }) => findings)
      .filter(({ waived }) => waived)
      .map(({ id, summary }) => ({ kind: 'waiver', id, text: summary }));
  }
}
