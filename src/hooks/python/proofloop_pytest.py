"""A pytest plugin that narrows a run and reports each test. PYTEST_DONT_REWRITE"""
import os
import re

import pytest

from proofloop_report import Report, Selection, describe, hide_from_children, plain

FOLDER = os.environ["PROOFLOOP_PYTEST"]
SNAPSHOT_UPDATES = ("update_snapshots", "snapshot_update", "force_regen", "regen_all")
# Exit statuses. Old versions of pytest do not export them.
INTERRUPTED = 2
INTERNAL_ERROR = 3
USAGE_ERROR = 4
NO_TESTS_COLLECTED = 5

selection = Selection(FOLDER)
# An xdist worker sends its results to the main process, which reports them.
report = None if "PYTEST_XDIST_WORKER" in os.environ else Report(FOLDER)
running = {}
root_folder = None


def record(event, **fields):
    if report:
        report.add(event, **fields)


def identify(item):
    return {"file": str(getattr(item, "path", None) or item.fspath), "name": steady_name(item)}


def steady_name(item):
    """The name without the numbers that pytest gives to parameters that it cannot print.

    With them, as in `[args7-1.0 MB]`, a new row would rename every row below it.
    """
    name = item.nodeid.partition("::")[2] or item.name
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    keys = [re.escape(key) for key, value in parameters.items() if not isinstance(value, str)]
    if not keys:
        return name
    numbered_key = re.compile(r"(?<=[\[-])(%s)\d+(?=[\]-])" % "|".join(keys))
    printed_values = numbered_key.sub("", name).partition("[")[2].strip("-]")
    # Where numbers are all that there is, they stay: more rows then only add names.
    if not printed_values:
        return name
    return numbered_key.sub(r"\1", name)


def identify_node(nodeid):
    path, _, name = nodeid.partition("::")
    return {"file": os.path.join(root_folder, path), "name": name}


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config, args):
    # pytest-cov slows a run down, and a few tests never reach its limit.
    if selection.narrows and hasattr(early_config.known_args_namespace, "no_cov"):
        early_config.known_args_namespace.no_cov = True
        # It warns unless this follows its other options.
        args.insert(args.index("--") if "--" in args else len(args), "--no-cov")
    outcome = yield
    if outcome.excinfo:
        _, error, trace = outcome.excinfo
        path = str(getattr(error, "path", ""))
        record("error", file=path, loading=True, raised=describe(error, trace))


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    global root_folder
    root_folder = str(getattr(config, "rootpath", None) or config.rootdir)
    config.option.continue_on_collection_errors = True
    # An empty cache leaves nothing in the project, and gives --last-failed nothing to go by.
    getattr(config, "_inicache", {})["cache_dir"] = os.path.join(FOLDER, "cache")
    for option in SNAPSHOT_UPDATES:
        if getattr(config.option, option, False):
            setattr(config.option, option, False)
    if selection.files is not None:
        config.option.maxfail = 0
    if selection.shows_output:
        # As `-rP --tb=short`: what passing tests printed, and little of what we report ourselves.
        config.option.reportchars = "P"
        config.option.tbstyle = "short"


@pytest.hookimpl(hookwrapper=True)
def pytest_collection():
    hide_from_children()
    yield


def is_unwanted(path):
    """None, unlike False, leaves the decision to pytest and the other plugins."""
    if not os.path.isfile(path) or os.path.basename(path) == "__init__.py":
        return None
    return None if selection.wants_file(path) else True


if int(pytest.__version__.split(".")[0]) >= 7:
    def pytest_ignore_collect(collection_path):
        return is_unwanted(str(collection_path))
else:
    def pytest_ignore_collect(path):
        return is_unwanted(str(path))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    if selection.narrows:
        items[:] = [item for item in items if selection.wants(identify(item))]


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    result = (yield).get_result()
    excinfo = getattr(getattr(result, "call", None), "excinfo", None)
    if result.failed and excinfo:
        result.proofloop_raised = describe(excinfo.value, excinfo.tb)


def pytest_collectreport(report):
    if report.failed:
        path = identify_node(report.nodeid)["file"]
        record("error", file=path, loading=True, raised=raised_in(report))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    result = (yield).get_result()
    result.proofloop_test = identify(item)
    if call.excinfo:
        result.proofloop_raised = describe(call.excinfo.value, call.excinfo.tb)


def raised_in(result):
    return getattr(result, "proofloop_raised", None) or plain(str(result.longrepr))


def pytest_runtest_logreport(report):
    """A test is reported once, with the failures of its set-up, subtests and tear-down."""
    test = getattr(report, "proofloop_test", None) or identify_node(report.nodeid)
    if report.when == "setup":
        running.pop(report.nodeid, None)
        record("begin", **test)
    state = running.setdefault(report.nodeid, {"status": "passed", "raised": []})
    is_subtest = hasattr(report, "context")
    if report.failed:
        state["raised"].append(raised_in(report))
    elif report.outcome == "rerun":
        state["status"] = "rerun"
    elif hasattr(report, "wasxfail"):
        state["status"] = "todo"
    elif report.skipped and not is_subtest:
        state["status"] = "skipped"
    if report.when in ("setup", "call") or state["status"] == "rerun":
        return
    line_index = report.location[1]
    line = None if line_index is None else line_index + 1
    status = "failed" if state["raised"] else state["status"]
    record("test", status=status, raised=state["raised"], line=line, **test)
    del running[report.nodeid]


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session, exitstatus):
    if selection.narrows and exitstatus == NO_TESTS_COLLECTED:
        # A later stage of the command may have the wanted tests, and must still run.
        session.exitstatus = 0
    interrupted = int(exitstatus) in (INTERRUPTED, INTERNAL_ERROR, USAGE_ERROR)
    record("end", planned=session.testscollected, interrupted=interrupted)
