import { readVariable, variableName, type Platform } from './platform';

type Variables = Record<string, string | undefined>;

/** Matches a whole name, in any case. Each list has patterns with spaces between. */
function namesMatching(...lists: string[]): RegExp {
  return new RegExp(`^${anyOf(...lists)}$`, 'i');
}

function anyOf(...lists: string[]): string {
  return `(${lists.flatMap((list) => list.split(' ')).join('|')})`;
}

const OWN_KEYS = namesMatching('(PROOFLOOP|OPENAI|ANTHROPIC|GEMINI|OPENROUTER)_API_KEY');
const PROVIDER = anyOf(
  'PROOFLOOP OPENAI AZURE_OPENAI AZURE_AI ANTHROPIC CLAUDE_CODE CODEX GEMINI GOOGLE_GENERATIVE_AI',
  'MISTRAL CODESTRAL GROQ COHERE DEEPSEEK OPENROUTER TOGETHER TOGETHERAI FIREWORKS XAI PERPLEXITY',
  'CEREBRAS MOONSHOT DASHSCOPE OLLAMA LITELLM',
);
const MODEL_KEYS = namesMatching(
  `${PROVIDER}_(\\w+_)?(KEY|TOKEN)`,
  'GOOGLE_API_KEY AWS_BEARER_TOKEN_BEDROCK',
);
/** What git exports to a hook. With these, a child would work on that repository from anywhere. */
const GIT_LOCATIONS = namesMatching(
  'GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_PREFIX GIT_NAMESPACE GIT_GRAFT_FILE',
  'GIT_SHALLOW_FILE GIT_CONFIG GIT_CONFIG_PARAMETERS GIT_EXTERNAL_DIFF',
);
/** What describes our own process, and would mislead a child. */
const HOST_STATE = namesMatching(
  'ELECTRON_RUN_AS_NODE NODE_TEST_CONTEXT NODE_CHANNEL_FD NODE_UNIQUE_ID',
  'VSCODE_GIT_(ASKPASS|IPC)_\\w+',
);
/** These open a dialog or force colour codes. */
const INTERACTIVE = namesMatching('GIT_ASKPASS SSH_ASKPASS FORCE_COLOR CLICOLOR_FORCE');
const WITHHELD_NAMES = [MODEL_KEYS, GIT_LOCATIONS, HOST_STATE, INTERACTIVE];

/** A shorter key may be a stand-in, such as "lm-studio", that PATH holds by chance. */
const SHORTEST_EMBEDDED_KEY = 16;
const SHORTEST_KEY = 8;

const UNATTENDED: Variables = {
  CI: 'true',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
};

const storedKeys = new Set<string>();

/** For keys from the editor's storage: from now on, no child inherits a variable that holds one. */
export function withholdFromChildren(keys: string[]): void {
  for (const key of keys) storedKeys.add(key.trim());
}

/** The user's environment, without model keys and with nothing that waits for a person. */
export function childEnvironment(
  parent: Variables = process.env,
  platform: Platform = process.platform,
): Record<string, string> {
  const variables = Object.entries(parent);
  const keys = [...storedKeys];
  for (const [name, value] of variables) {
    if (value && OWN_KEYS.test(name)) keys.push(value.trim());
  }
  const kept = variables.filter(([name, value = '']) => {
    if (WITHHELD_NAMES.some((names) => names.test(name))) return false;
    return !keys.some((key) => holdsKey(value, key));
  });
  return withVariables(Object.fromEntries(kept), UNATTENDED, platform);
}

function holdsKey(value: string, key: string): boolean {
  if (key.length >= SHORTEST_EMBEDDED_KEY) return value.includes(key);
  return key.length >= SHORTEST_KEY && value === key;
}

/** `undefined` removes a variable. */
export function withVariables(
  base: Variables,
  changes: Variables,
  platform: Platform = process.platform,
): Record<string, string> {
  const byName = new Map<string, [string, string]>();
  for (const [name, value] of [...Object.entries(base), ...Object.entries(changes)]) {
    if (value === undefined) byName.delete(variableName(name, platform));
    else byName.set(variableName(name, platform), [name, value]);
  }
  return Object.fromEntries(byName.values());
}

const READ_ONLY_GIT = [
  // `git diff` rewrites the index when a file was only touched, whatever GIT_OPTIONAL_LOCKS says.
  ['diff.autoRefreshIndex', 'false'],
  ['core.fsmonitor', ''],
  // Files in the workspace could pass for a repository, whose configuration starts programs.
  ['safe.bareRepository', 'explicit'],
] as const;

/** The `env` for a command that runs without approval. A project's tests must not see it. */
export function readOnlyEnvironment(
  parent: Variables = process.env,
  platform: Platform = process.platform,
): Record<string, string> {
  const inherited = Number(readVariable(parent, 'GIT_CONFIG_COUNT', platform)) || 0;
  const env: Record<string, string> = {
    GIT_CONFIG_COUNT: String(inherited + READ_ONLY_GIT.length),
  };
  READ_ONLY_GIT.forEach(([key, value], index) => {
    env[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    env[`GIT_CONFIG_VALUE_${inherited + index}`] = value;
  });
  // cmd.exe would prefer a git.cmd in the workspace to the real git.
  if (platform === 'win32') env.NoDefaultCurrentDirectoryInExePath = '1';
  return env;
}
