// Puts our hooks into the text of an agent's settings, and takes them out.
import type { Node } from 'jsonc-parser';
import { quoteWord } from '../../core/util/shell-words';
import { type AgentName, AGENTS, type Moment } from './agents';
import { hookCommand, type OurCommand, readOurCommand } from './hook-command';
import {
  append,
  holdsOnly,
  lineBreakOf,
  memberOf,
  remove,
  replaceValue,
  treeOf,
} from './json-edits';

const TIMEOUT_SECONDS: Record<Moment, number> = { start: 30, stop: 900 };
const COMMAND_KEYS = ['command', 'bash', 'powershell'];

export interface OurHook extends OurCommand {
  /** The object that names the command. */
  handler: Node;
  command: Node;
}

/** Throws, as all here do, for settings that do not parse or have another shape. */
export function findOurHooks(text: string): OurHook[] {
  const events = memberOf(settingsIn(text), 'hooks')?.children ?? [];
  const entries = events.flatMap((event) => event.children?.[1]?.children ?? []);
  const handlers = entries.flatMap((entry) => memberOf(entry, 'hooks')?.children ?? entry);
  return handlers.flatMap((handler) => ourHookIn(handler) ?? []);
}

/** A hook that is there keeps its flags and its timeout. Only a path to proofloop is renewed. */
export function withOurHooks(
  original: string,
  name: AgentName,
  launcher: string,
  moments: Moment[],
): string {
  const agent = AGENTS[name];
  let text = renewLaunchers(isBlank(original) ? withEmptyObject(original) : original, launcher);
  for (const moment of moments) {
    for (const [key, value] of Object.entries(agent.required ?? {})) {
      const settings = settingsIn(text);
      if (!memberOf(settings, key)) text = append(text, settings, value, key);
    }
    const command = hookCommand(launcher, name, moment);
    const entry = agent.entry(command, TIMEOUT_SECONDS[moment], moment);
    text = addEntry(text, agent.events[moment], entry);
  }
  return text;
}

/** A hook that also runs something of the user's stays. */
export function withoutOurHooks(text: string): string {
  const hook = findOurHooks(text).find(({ isShared }) => !isShared);
  return hook ? withoutOurHooks(remove(text, outermostHolder(text, hook.handler))) : text;
}

/** Whether the text is no more than an install adds to make a new file. */
export function isLeftEmpty(text: string, name: AgentName): boolean {
  return text === `${JSON.stringify(AGENTS[name].required ?? {}, null, 2)}\n`;
}

function settingsIn(text: string): Node {
  const root = treeOf(isBlank(text) ? '{}' : text);
  if (root.type !== 'object') throw new Error('It does not hold an object.');
  const hooks = memberOf(root, 'hooks');
  if (hooks && hooks.type !== 'object') throw new Error('Its "hooks" is not an object.');
  return root;
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

function withEmptyObject(blank: string): string {
  return `${blank.startsWith('\uFEFF') ? '\uFEFF' : ''}{}${lineBreakOf(blank)}`;
}

function ourHookIn(handler: Node): OurHook | undefined {
  const args = memberOf(handler, 'args')?.children?.map(({ value }) => String(value));
  for (const key of COMMAND_KEYS) {
    const command = memberOf(handler, key);
    if (typeof command?.value !== 'string') continue;
    // With `args`, no shell reads the command.
    const line = args ? [command.value, ...args].map(quoteWord).join(' ') : command.value;
    const ours = readOurCommand(line);
    if (ours) return { ...ours, handler, command };
  }
  return undefined;
}

function renewLaunchers(original: string, launcher: string): string {
  let text = original;
  // From the end, so that the offsets of the others hold.
  for (const { command, fixedLauncher } of findOurHooks(original).toReversed()) {
    const line = String(command.value);
    if (fixedLauncher === undefined || fixedLauncher === launcher) continue;
    if (!line.startsWith(fixedLauncher)) continue;
    text = replaceValue(text, command, launcher + line.slice(fixedLauncher.length));
  }
  return text;
}

function addEntry(text: string, event: string, entry: object): string {
  const settings = settingsIn(text);
  const hooks = memberOf(settings, 'hooks');
  if (!hooks) return append(text, settings, { [event]: [entry] }, 'hooks');
  const entries = memberOf(hooks, event);
  if (!entries) return append(text, hooks, [entry], event);
  if (entries.type !== 'array') throw new Error(`Its "hooks.${event}" is not a list.`);
  return append(text, entries, entry);
}

/** The value, or else the group, the event or all of "hooks", where that holds nothing else. */
function outermostHolder(text: string, value: Node): Node {
  const container = value.parent?.type === 'property' ? value.parent.parent : value.parent;
  if (!container?.parent) return value;
  // A group's other keys, such as its matcher, mean nothing without its hooks.
  const isGroup = container.parent.type === 'array';
  return isGroup || holdsOnly(text, container, value) ? outermostHolder(text, container) : value;
}
