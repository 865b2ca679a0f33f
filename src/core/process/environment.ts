import { readVariable, variableName, type Platform } from './platform';

type Variables = Record<string, string | undefined>;

const OWN_KEYS = /^(PROOFLOOP|OPENAI)_API_KEY$/i;
const PROVIDERS =
  'PROOFLOOP|OPENAI|AZURE_OPENAI|AZURE_AI|ANTHROPIC|CLAUDE_CODE|CODEX|GEMINI|GOOGLE_GENERATIVE_AI|MISTRAL|CODESTRAL|GROQ|COHERE|' +
  'DEEPSEEK|OPENROUTER|TOGETHER|TOGETHERAI|FIREWORKS|XAI|PERPLEXITY|CEREBRAS|MOONSHOT|DASHSCOPE|OLLAMA|LITELLM';
const MODEL_KEYS = new RegExp(
  `^((${PROVIDERS})_(\\w+_)?(KEY|TOKEN)|GOOGLE_API_KEY|AWS_BEARER_TOKEN_BEDROCK)$`,
  'i',
);
/** A shorter key may be a stand-in for a local server, such as "ollama" or "lm-studio", that PATH holds by chance. */
const SHORTEST_EMBEDDED_KEY = 16;
const SHORTEST_KEY = 8;
/** What git exports to a hook. A child that kept these would work on that repository from any folder. */
const GIT_LOCATIONS = new RegExp(
  '^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|' +
    'PREFIX|NAMESPACE|GRAFT_FILE|SHALLOW_FILE|CONFIG|CONFIG_PARAMETERS|EXTERNAL_DIFF)$',
  'i',
);
/** What describes our own process, and would mislead a child. */
const HOST_STATE =
  /^(ELECTRON_RUN_AS_NODE|NODE_TEST_CONTEXT|NODE_CHANNEL_FD|NODE_UNIQUE_ID|VSCODE_GIT_(ASKPASS|IPC)_\w+)$/i;
/** These open a dialog or force colour codes. */
const INTERACTIVE = /^(GIT_ASKPASS|SSH_ASKPASS|FORCE_COLOR|CLICOLOR_FORCE)$/i;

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

/** From now on, no child inherits a variable that holds one of these. It is for keys that did not come from the environment. */
export function withholdFromChildren(keys: string[]): void {
  for (const key of keys) storedKeys.add(key.trim());
}

/** The user's environment, without model keys and with nothing that waits for a person. */
export function childEnvironment(
  parent: Variables = process.env,
  platform: Platform = process.platform,
): Record<string, string> {
  const variables = Object.entries(parent);
  const keys = [
    ...storedKeys,
    ...variables.flatMap(([name, value]) => (OWN_KEYS.test(name) && value ? [value.trim()] : [])),
  ];
  const holdsKey = (value: string): boolean =>
    keys.some((key) =>
      key.length >= SHORTEST_EMBEDDED_KEY
        ? value.includes(key)
        : key.length >= SHORTEST_KEY && value === key,
    );
  const isWithheld = (name: string): boolean =>
    [MODEL_KEYS, GIT_LOCATIONS, HOST_STATE, INTERACTIVE].some((names) => names.test(name));
  const kept = variables.filter(([name, value = '']) => !isWithheld(name) && !holdsKey(value));
  return withVariables(Object.fromEntries(kept), UNATTENDED, platform);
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
  // Files written to the workspace could otherwise pass for a repository, with a configuration that starts programs.
  ['safe.bareRepository', 'explicit'],
] as const;

/** The `env` for a command that runs without approval. It would change what a project's tests see, so it is not the default. */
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
  return platform === 'win32' ? { ...env, NoDefaultCurrentDirectoryInExePath: '1' } : env;
}
