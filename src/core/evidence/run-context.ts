import type { Host, Recorder } from '../domain/ports';
import type { Store } from '../journal';
import type { OfferedTool, ToolServer } from '../mcp';
import type { Executor } from '../process';
import type { Workspace } from '../workspace';

/** One run's record, and the places where it works. */
export interface RunContext {
  log: Recorder;
  workspace: Workspace;
  store: Store;
  host: Host;
  /** For commands that the user approved or allowed. All else goes through `executorFor`. */
  executor: Executor;
  /** The tools of the user's MCP servers, while the model works. */
  serverTools?: OfferedTool<ToolServer>[];
  /** The editor's unsaved files, less those that no snapshot holds. */
  unsavedFiles(): Promise<string[]>;
}
