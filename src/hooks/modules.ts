import Module from 'node:module';

type Listener = (module: { exports: unknown }) => void;

interface LoadedModule {
  exports: unknown;
  load: (filename: string) => void;
}

const watched: { path: RegExp; listener: Listener }[] = [];

/** Calls back when a CommonJS module has been evaluated, before anything can use it. */
export function onModuleLoaded(path: RegExp, listener: Listener): void {
  if (watched.length === 0) wrapLoader();
  watched.push({ path, listener });
}

function wrapLoader(): void {
  const prototype = Module.prototype as unknown as LoadedModule;
  const original = prototype.load;
  prototype.load = function load(this: LoadedModule, filename) {
    original.call(this, filename);
    const loaded = filename.replaceAll('\\', '/');
    for (const { path, listener } of watched) {
      if (path.test(loaded)) listener(this);
    }
  };
}
