"""Changes to the import system. Every Python process loads this, so it imports next to nothing."""
import os
import sys
from importlib.machinery import PathFinder


def run_shadowed(name, own_folder):
    """Runs the module of this name that ours hides: the project's, or the distribution's."""
    other_folders = [entry for entry in sys.path if os.path.abspath(entry) != own_folder]
    spec = PathFinder.find_spec(name, other_folders)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def after_import(name, callback):
    if name in sys.modules:
        callback(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watcher(name, callback))


def redirect(workspace, copy):
    """An editable install points at the workspace. In a copy, it must give the copy's files."""
    finder = _Redirector(workspace, copy)
    sys.path[:] = [finder.in_copy(entry) or entry for entry in sys.path]
    sys.meta_path.insert(0, finder)


def _find_after(finder, name, path, target):
    for other in sys.meta_path[sys.meta_path.index(finder) + 1:]:
        spec = other.find_spec(name, path, target) if hasattr(other, "find_spec") else None
        if spec:
            return spec
    return None


class _Watcher:
    def __init__(self, name, callback):
        self.name = name
        self.callback = callback

    def find_spec(self, name, path=None, target=None):
        spec = _find_after(self, name, path, target) if name == self.name else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_tell(module):
                load(module)
                self.callback(module)

            spec.loader.exec_module = load_and_tell
        return spec


class _Redirector:
    """Covers the installs that have a finder of their own, which sys.path does not show."""

    def __init__(self, workspace, copy):
        self.workspace = os.path.join(workspace, "")
        self.copy = copy
        folders = (sys.prefix, sys.base_prefix, copy, os.path.dirname(__file__))
        installs = [os.path.join(os.path.realpath(folder), "") for folder in folders]
        self.not_source = tuple(folder for folder in installs if folder.startswith(self.workspace))

    def in_copy(self, path):
        if not os.path.isabs(path) or "site-packages" in path:
            return None
        real = os.path.join(os.path.realpath(path), "")
        if not real.startswith(self.workspace) or real.startswith(self.not_source):
            return None
        return os.path.normpath(os.path.join(self.copy, real[len(self.workspace):]))

    def find_spec(self, name, path=None, target=None):
        spec = _find_after(self, name, path, target)
        moved = self.in_copy(spec.origin) if spec and spec.has_location else None
        if not moved:
            return spec
        if not os.path.exists(moved):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, moved)
