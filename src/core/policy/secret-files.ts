import { comparable, filesNamed, foldersNamed } from './names';

const ENV_FILES = filesNamed('*.env .env.* .env-* .env_* .envrc .flaskenv .dev.vars');
const ENV_TEMPLATES =
  /[/._-](example|sample|template|tmpl|dist|defaults?|schema)(\.env)?$|\.env\.d\.ts$/;
const SECRET_FILES = filesNamed(
  '*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx',
  '.npmrc .pypirc .netrc _netrc .git-credentials .pgpass',
  '.my.cnf .htpasswd .vault-token .vault_pass',
  'credentials.json .credentials.json client_secret*.json',
  'service-account*.json service_account*.json',
  'secrets.json secrets.yaml secrets.yml secrets.toml .secrets *.tfstate *.tfvars *.tfvars.json',
  '.git/config .kube/config kubeconfig .docker/config.json .cargo/credentials',
  '.cargo/credentials.toml .gem/credentials',
);
const SSH_KEYS = /\/id_(rsa|dsa|ecdsa|ed25519)([_-][^/.]*)?$/;
const SECRET_FOLDERS = foldersNamed('.ssh .aws .gnupg .secrets');
const BACKUP_SUFFIX = /(~|\.(bak|backup|old|orig|save))$/;

/** Whether a file of that name usually holds keys or passwords. Its content is not looked at. */
export function isSecret(path: string): boolean {
  const name = comparable(path).replace(BACKUP_SUFFIX, '');
  return (
    (ENV_FILES.test(name) && !ENV_TEMPLATES.test(name)) ||
    SECRET_FILES.test(name) ||
    SSH_KEYS.test(name) ||
    SECRET_FOLDERS.test(name)
  );
}
