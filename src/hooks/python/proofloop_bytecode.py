"""Fills our private bytecode cache even under PYTHONDONTWRITEBYTECODE, for libraries alone.

Python reads no __pycache__ once it has a cache prefix, so it would compile them at each start.
"""
import os
import sys
import time
from importlib.machinery import SourceFileLoader

# Bytecode is trusted by the size and second of its source, and a newer file could change unseen.
SETTLED_SECONDS = 2
PACKAGE_FOLDERS = (os.sep + "site-packages" + os.sep, os.sep + "dist-packages" + os.sep)
OWN_FOLDERS = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep)


def cache_libraries():
    if not sys.dont_write_bytecode or not getattr(sys, "pycache_prefix", None):
        return
    get_code = SourceFileLoader.get_code

    def get_and_cache_code(loader, name):
        if not sys.dont_write_bytecode or not _is_settled_library(loader.path):
            return get_code(loader, name)
        sys.dont_write_bytecode = False
        try:
            return get_code(loader, name)
        finally:
            sys.dont_write_bytecode = True

    SourceFileLoader.get_code = get_and_cache_code


def _is_settled_library(path):
    path = os.fspath(path)
    if not path.startswith(OWN_FOLDERS) and not any(name in path for name in PACKAGE_FOLDERS):
        return False
    try:
        return time.time() - os.stat(path).st_mtime > SETTLED_SECONDS
    except OSError:
        return False
