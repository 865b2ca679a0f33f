"""Python imports this at start-up, because its folder is first on PYTHONPATH."""
import os
import sys


def _start():
    import proofloop_bytecode
    import proofloop_imports

    proofloop_bytecode.cache_libraries()
    if os.environ.get("PROOFLOOP_COPY"):
        proofloop_imports.redirect(os.environ["PROOFLOOP_WORKSPACE"], os.environ["PROOFLOOP_COPY"])
    if os.environ.get("PROOFLOOP_PYTEST"):
        proofloop_imports.after_import("_pytest", _add_pytest_plugin)
    if os.environ.get("PROOFLOOP_UNITTEST"):
        proofloop_imports.after_import("unittest", _watch_unittest)
    proofloop_imports.run_shadowed(__name__, os.path.dirname(__file__))


def _add_pytest_plugin(_module):
    plugins = [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name]
    if os.environ.get("PROOFLOOP_PYTEST") and "proofloop_pytest" not in plugins:
        os.environ["PYTEST_PLUGINS"] = ",".join(plugins + ["proofloop_pytest"])


def _watch_unittest(module):
    import proofloop_unittest

    proofloop_unittest.watch(module)


if sys.version_info >= (3, 6):
    _start()
