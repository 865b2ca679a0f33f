import { quotedForGit } from '../git/repository';

const REMOTE_SETTING = /^(remote)\.(.+)\.(url|fetch)$|^(branch)\.(.+)\.(remote|merge)$/;
const USER_AND_PASSWORD = /(\w+):\/\/([^/:]*)(?::[^/]*)?@/;
const QUERY_OF_URL = /(?<=:\/\/.*)[?#].*$/;
/** Git has no helper of this name, so a push ends before it connects. */
const NO_PUSH = 'no-push-from-a-scratch-copy::';

/** The part of git's configuration that names remotes, with no credentials and no way to push. */
export function remotesConfig(settings: Iterable<readonly [string, string]>): string {
  const sections: string[] = [];
  for (const [key, written] of settings) {
    const [section, name, variable] = REMOTE_SETTING.exec(key)?.slice(1).filter(Boolean) ?? [];
    if (!name) continue;
    const value = quotedForGit(withoutCredentials(written));
    sections.push(`[${section} ${quotedForGit(name)}]\n\t${variable} = ${value}\n`);
    if (variable === 'url') sections.push(`[url "${NO_PUSH}"]\n\tpushInsteadOf = ${value}\n`);
  }
  return sections.join('');
}

/** Over HTTP the user's name may be a token. Over SSH it is part of the address. */
function withoutCredentials(url: string): string {
  const withoutPassword = url.replace(USER_AND_PASSWORD, (_, scheme: string, user: string) =>
    scheme === 'ssh' ? `ssh://${user}@` : `${scheme}://`,
  );
  return withoutPassword.replace(QUERY_OF_URL, '');
}
