import { dirname } from 'node:path';
import * as z from 'zod';
import { parseJsonAs } from '../../util/json';
import { pathWithin } from '../../util/paths';
import type { MonorepoReader, Package } from './monorepo';
import { singleCallOf, withOptions } from './single-call';

const EVERY_MEMBER = ['--workspace', '--all'];
const OWN_SELECTION = /^(-p|--package|--exclude|--manifest-path)/;

const metadataSchema = z.object({
  packages: z.array(
    z.object({
      name: z.string(),
      manifest_path: z.string(),
      dependencies: z.array(z.object({ name: z.string() })),
    }),
  ),
});

export const readCargoWorkspace: MonorepoReader = async ({ root, testCommand, askTool }) => {
  const call = await singleCallOf(root, testCommand);
  if (call?.program !== 'cargo') return undefined;
  const text = await askTool(
    call.with(['metadata', '--no-deps', '--offline', '--format-version=1']),
  );
  const members = parseJsonAs(metadataSchema, text)?.packages;
  if (!members) return 'unreadable';

  const packages: Package[] = [];
  for (const { name, manifest_path: manifest, dependencies } of members) {
    const folder = pathWithin(root, dirname(manifest));
    // The root is then one member, and its command tests no other.
    if (folder === undefined) return undefined;
    packages.push({ name, folder, dependencies: dependencies.map((each) => each.name) });
  }
  if (packages.length < 2) return undefined;

  const { args } = call;
  return {
    packages,
    // The lockfile and shared data lie in the root too.
    owns: ({ folder }, path) => folder !== '' || path.endsWith('.rs'),
    narrow(selected) {
      const others = args.filter((word) => !EVERY_MEMBER.includes(word));
      const testsEveryMember = others.length < args.length;
      if (!testsEveryMember || args.some((word) => OWN_SELECTION.test(word))) return undefined;
      const options = selected.flatMap(({ name }) => ['-p', name]);
      return { command: call.replacedBy([call.with(withOptions(others, options))]) };
    },
  };
};
