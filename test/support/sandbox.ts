import { once } from 'node:events';
import { createServer } from 'node:net';
import { tempFolder } from './folders';
import { describeWith, succeeds } from './toolchains';

export const KEY = 'key-marker';

export function describeWithSandbox(name, suite) {
  const works = () => succeeds('bwrap', '--ro-bind', '/', '/', '--unshare-net', 'true');
  describeWith('bubblewrap', works, () => describe(name, suite));
}

/** Gives each test of the suite a home folder of its own, and puts the variables back after it. */
export function useOwnHome() {
  const home = { path: '' };
  let before;
  beforeEach(() => {
    before = { ...process.env };
    home.path = tempFolder({ '.ssh/id_ed25519': KEY, 'thesis.txt': 'mine', '.cache/old': '' });
    process.env.HOME = home.path;
  });
  afterEach(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, before);
  });
  return home;
}

/** A server on a port of the loopback, or on a Unix socket. `visit` is a command that calls it. */
export async function withServer(path, use) {
  const server = createServer((socket) => socket.on('error', () => undefined).end());
  server.listen(path ? { path } : { host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const address = server.address();
  const target = typeof address === 'string' ? { path } : { host: '127.0.0.1', port: address.port };
  const script = `net.connect(${JSON.stringify(target)}).on("error", () => console.log("refused")).on("connect", () => console.log("reached")).resume()`;
  try {
    await use(`node -e '${script}'`);
  } finally {
    server.close();
  }
}
