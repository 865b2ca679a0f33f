"""What the pytest and unittest hooks share: the wanted tests, and a report in JSON lines."""
import json
import linecache
import os
import re
import traceback
# Bound now, because tests replace these.
from json import dumps
from os import getpid, write
from os.path import realpath

TEXT_LIMIT = 4000
CODE_LIMIT = 300
FRAME_LIMIT = 60
# The flags of a function that has *args or **kwargs.
TAKES_ANY_ARGUMENTS = 0x04 | 0x08
STARRED_ARGUMENT = re.compile(r"[(,]\s*\*")
REPORT_VARIABLES = ("PROOFLOOP_PYTEST", "PROOFLOOP_UNITTEST")


def hide_from_children():
    """A runner that a test starts is part of that test, and must not report."""
    for variable in REPORT_VARIABLES:
        os.environ.pop(variable, None)
    listed = os.environ.pop("PYTEST_PLUGINS", "").split(",")
    plugins = [name for name in listed if name not in ("", "proofloop_pytest")]
    if plugins:
        os.environ["PYTEST_PLUGINS"] = ",".join(plugins)


class Selection:
    def __init__(self, folder):
        with open(os.path.join(folder, "selection.json"), encoding="utf-8") as file:
            wanted = json.load(file)
        self.root = wanted["root"]
        self.files = {realpath(path) for path in wanted["files"]} if "files" in wanted else None
        self.names = set(wanted["names"]) if "names" in wanted else None
        self.text = wanted.get("filter", "").lower()
        self.shows_output = wanted.get("showsOutput", False)
        self.narrows = self.files is not None or bool(self.text)

    def wants_file(self, path):
        return self.files is None or realpath(path) in self.files

    def wants(self, test):
        path, name = test["file"], test["name"]
        # A name that holds a path was reported without the root, so it cannot be compared.
        named = self.names is None or name in self.names or os.sep in name
        relative = path[len(self.root) + 1:].replace(os.sep, "/")
        return self.wants_file(path) and named and self.text in (relative + "::" + name).lower()


class Report:
    def __init__(self, folder):
        self.pid = getpid()
        name = "%06d-%d.jsonl" % (len(os.listdir(folder)), self.pid)
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        self.descriptor = os.open(os.path.join(folder, name), flags, 0o600)

    def add(self, event, **fields):
        """Unbuffered, so that it survives os._exit. A forked test process stays silent."""
        if getpid() == self.pid:
            write(self.descriptor, (dumps(dict(fields, event=event)) + "\n").encode("ascii"))


def describe(error, trace):
    """The facts from which proofloop decides what kind of failure this is."""
    # pytest and doctest wrap what was raised.
    wrapped = getattr(error, "exc_info", None) or getattr(error, "excinfo", None)
    if isinstance(wrapped, tuple):
        return describe(wrapped[1], wrapped[2])
    cause = error.__cause__ or error.__context__
    if cause and type(error).__name__ in ("CollectError", "ConftestImportFailure"):
        return describe(cause, cause.__traceback__)
    raised = _facts(error, trace)
    if cause and isinstance(error, AssertionError):
        raised["during"] = _facts(cause, cause.__traceback__)
    return raised


def plain(text):
    """For a failure that comes with no exception."""
    return {"type": "", "message": text[-TEXT_LIMIT:], "frames": []}


def _facts(error, trace):
    frames = [_frame(frame, line) for frame, line in list(traceback.walk_tb(trace))[-FRAME_LIMIT:]]
    if isinstance(error, SyntaxError) and error.filename:
        line = error.lineno or 0
        code = (error.text or "").strip()[:CODE_LIMIT]
        frames.append({"file": error.filename, "line": line, "function": "", "code": code})
    return {"type": type(error).__name__, "message": _message(error)[:TEXT_LIMIT], "frames": frames}


def _message(error):
    if type(error).__name__ == "DocTestFailure":
        return "%sExpected: %sGot: %s" % (error.example.source, error.example.want, error.got)
    if type(error).__name__ == "MultipleDoctestFailures":
        return "\n".join(describe(failure, None)["message"] for failure in error.failures)
    if type(error).__name__ == "FixtureLookupError":
        return "fixture %r not found" % error.argname
    try:
        return str(error)
    except Exception:
        return ""


def _frame(frame, line):
    code = frame.f_code
    line = line or 0
    lines = [linecache.getline(code.co_filename, line + offset) for offset in range(3)]
    takes_any_arguments = getattr(code, "co_flags", 0) & TAKES_ANY_ARGUMENTS
    path = code.co_filename
    return {
        "file": path if path.startswith("<") else os.path.abspath(path),
        "line": line,
        "function": code.co_name,
        "code": lines[0].strip()[:CODE_LIMIT],
        "forwards": bool(takes_any_arguments and STARRED_ARGUMENT.search("".join(lines))),
    }
