import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** The name, version and licence text of each package that has code in these esbuild results. */
export async function noticesOf(results) {
  const outputs = results.flatMap((result) => Object.values(result?.metafile.outputs ?? {}));
  const inputs = outputs.flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(
    inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean),
  );
  for (const path of inputs.filter((input) => input.includes('@modelcontextprotocol/'))) {
    for (const name of await packagesCopiedInto(path)) folders.add(`node_modules/${name}`);
  }
  const notices = await Promise.all([...folders].sort().map(noticeOf));
  return ['proofloop bundles these packages, each under its own licence.', ...new Set(notices)]
    .join(`\n\n${'-'.repeat(80)}\n\n`)
    .concat('\n');
}

/** The MCP SDK's files hold copies of other packages. Each is a dependency here, for its licence. */
async function packagesCopiedInto(path) {
  if (!path.startsWith('node_modules/')) return [];
  const regions = /^\/\/#region .*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm;
  const text = await readFile(path, 'utf8');
  return [...text.matchAll(regions)].map(([, name]) => name);
}

async function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(
    await readFile(join(folder, 'package.json'), 'utf8'),
  );
  const files = (await readdir(folder)).filter((file) =>
    /^(licen[cs]e|notice|copying)/i.test(file),
  );
  const texts = await Promise.all(
    files.map(async (file) => (await readFile(join(folder, file), 'utf8')).trim()),
  );
  const credit = `By ${author?.name ?? author ?? 'its authors'}. The package holds no licence text.`;
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}
