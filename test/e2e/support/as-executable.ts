// Plays VS Code's executable for @vscode/test-electron, where the editor is code-server.
import { tempFolder } from '../../support/folders';
import { startCodeServer } from './code-server';
import { editorEnvironment, findEditor } from './install';
import { writeSettings } from './workbench';

const valuesOf = (flag) =>
  process.argv
    .filter((argument) => argument.startsWith(`--${flag}=`))
    .map((argument) => argument.slice(flag.length + 3));

async function main() {
  const profile = tempFolder();
  writeSettings(profile, { 'chat.disableAIFeatures': false });
  const server = await startCodeServer(await findEditor(), {
    profile,
    env: editorEnvironment(profile),
  });
  try {
    process.exitCode = await new Promise((exit, fail) => {
      const prepare = async (page) => {
        // The editor's own log comes this way too. Mocha's lines are indented, or start with a
        // format.
        await page.exposeFunction(
          'codeAutomationLog',
          (_type, parts) => /^[\s%]/.test(parts[0]) && console.log(...parts),
        );
        await page.exposeFunction('codeAutomationExit', exit);
      };
      server
        .openWindow(undefined, {
          developed: valuesOf('extensionDevelopmentPath'),
          tests: valuesOf('extensionTestsPath')[0],
          prepare,
        })
        .catch(fail);
    });
  } finally {
    await server.stop();
  }
}

main();
