// The agents whose stop we can answer: where each keeps its hooks, and how it is sent back.
import { MOST_BLOCKS_IN_A_ROW } from '../../core/session';

export const AGENT_NAMES = ['claude', 'codex', 'cursor', 'gemini', 'copilot'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** `start`: the user has sent a message. `stop`: the agent wants to end its turn. */
export type Moment = 'start' | 'stop';

export interface Agent {
  title: string;
  /** From the project's folder. The first is the one that a new hook goes into. */
  settingsFiles: [string, ...string[]];
  /** It looks for its settings at the repository's top alone. */
  readsOnlyTop?: boolean;
  /** What its settings must hold besides the hooks. */
  required?: Record<string, number>;
  events: Record<Moment, string>;
  /** An item in the list of an event. */
  entry(command: string, timeoutSeconds: number, moment: Moment): object;
  /** Names the project's folder, wherever the agent has gone since. */
  projectVariable?: string;
  sendBack(reason: string): object;
  /** Absent where the agent shows its user nothing from a hook. */
  tellUser?(message: string): object;
  /** What the user must do before the hook runs. */
  activation: string;
}

const block = (reason: string): object => ({ decision: 'block', reason });
const systemMessage = (message: string): object => ({ systemMessage: message });
const group = (command: string, timeout: number): object => ({
  hooks: [{ type: 'command', command, timeout }],
});

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    title: 'Claude Code',
    settingsFiles: ['.claude/settings.json', '.claude/settings.local.json'],
    events: { start: 'UserPromptSubmit', stop: 'Stop' },
    entry: group,
    projectVariable: 'CLAUDE_PROJECT_DIR',
    sendBack: block,
    tellUser: systemMessage,
    activation: 'It holds from the next session of Claude Code.',
  },
  codex: {
    title: 'Codex',
    settingsFiles: ['.codex/hooks.json'],
    events: { start: 'UserPromptSubmit', stop: 'Stop' },
    entry: group,
    // Codex rejects an answer with any field that it does not know.
    sendBack: block,
    tellUser: systemMessage,
    activation: 'Codex runs it once you trust the project, and the hook under /hooks.',
  },
  cursor: {
    title: 'Cursor',
    settingsFiles: ['.cursor/hooks.json'],
    required: { version: 1 },
    events: { start: 'beforeSubmitPrompt', stop: 'stop' },
    entry: (command, timeout, moment) => ({
      command,
      timeout,
      loop_limit: moment === 'stop' ? MOST_BLOCKS_IN_A_ROW : undefined,
    }),
    sendBack: (reason) => ({ followup_message: reason }),
    activation: 'Cursor runs it in a trusted workspace.',
  },
  gemini: {
    title: 'Gemini CLI',
    settingsFiles: ['.gemini/settings.json'],
    events: { start: 'BeforeAgent', stop: 'AfterAgent' },
    // To Gemini, a shell's "not found" is a refusal, which it would answer again and again.
    entry: (command, timeoutSeconds) => group(`${command}; exit 0`, timeoutSeconds * 1000),
    sendBack: (reason) => ({ decision: 'deny', reason }),
    tellUser: systemMessage,
    activation: 'Gemini CLI runs it in a trusted folder, from its next session.',
  },
  copilot: {
    title: 'Copilot',
    settingsFiles: ['.github/hooks/proofloop.json'],
    readsOnlyTop: true,
    required: { version: 1 },
    events: { start: 'UserPromptSubmit', stop: 'Stop' },
    entry: (command, timeout) => ({ type: 'command', command, timeout }),
    // The command line reads the outer fields, and VS Code the inner ones.
    sendBack: (reason) => ({
      ...block(reason),
      hookSpecificOutput: { hookEventName: 'Stop', ...block(reason) },
    }),
    tellUser: systemMessage,
    activation: 'Copilot runs it in a trusted folder, from its next session.',
  },
};
