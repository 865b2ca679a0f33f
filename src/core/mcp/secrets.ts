import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import type { ServerConfig } from '../domain/tool-servers';

interface Secrets {
  /** To be blanked wherever they show. */
  sure: string[];
  /** The project's own files may hold these, so they are blanked only in what the server says. */
  possible: string[];
}

type Setting = [name: string, value: string];

const SOUNDS_SECRET = /secret|token|pass|pwd|credential|key|auth(?!or(?!iz))|cookie/i;
const LOOKS_LIKE_KEY = /^(?=.*\d)\S{20,}$/;
const AUTHORIZATION = /^(?:Bearer|Basic|Token) +(.+)$/i;
const OPTION_WITH_VALUE = /^([\w-]+)(?:=|:(?!\/\/) *)(.+)$/;
const MEDIA_TYPE = /^(application|text)\//;

/** Takes a configuration whose variables are expanded. */
export function secretsIn(config: ServerConfig): Secrets {
  const isProgram = config.type === 'stdio';
  const values = Object.entries(isProgram ? config.env : config.headers);
  const others: Setting[] = isProgram ? config.args.map(settingIn) : [['url', config.url]];
  const possible = values.map(([, value]) => value).filter((value) => !isOrdinary(value));
  const keys = possible.filter((value) => LOOKS_LIKE_KEY.test(value));
  return { sure: [...keys, ...[...values, ...others].flatMap(secretsInSetting)], possible };
}

/** As in `--token VALUE`, `--token=VALUE` and `Authorization: VALUE`. */
function settingIn(argument: string, index: number, all: string[]): Setting {
  const [, name, value] = OPTION_WITH_VALUE.exec(argument) ?? [];
  if (name && value) return [name, value];
  const before = all[index - 1] ?? '';
  const isValue = /^-[\w-]+$/.test(before) && !argument.startsWith('-');
  return [isValue ? before : '', argument];
}

function secretsInSetting([name, value]: Setting): string[] {
  const secrets = SOUNDS_SECRET.test(name) ? [value] : [];
  const token = AUTHORIZATION.exec(value)?.[1];
  if (token) secrets.push(token);
  if (isAddress(value)) secrets.push(...secretsInAddress(new URL(value)));
  return secrets;
}

function secretsInAddress({ password, pathname, searchParams }: URL): string[] {
  const keys = pathname.split('/').filter((part) => LOOKS_LIKE_KEY.test(part));
  const passwords = password ? [password, unescape(password)] : [];
  return [...passwords, ...keys, ...[...searchParams].flatMap(secretsInSetting)];
}

function isOrdinary(value: string): boolean {
  return isAbsolute(value) || isAddress(value) || MEDIA_TYPE.test(value);
}

function isAddress(value: string): boolean {
  return URL.canParse(value) && new URL(value).host !== '';
}
