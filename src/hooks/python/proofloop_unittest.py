"""Narrows and reports the runs of unittest's text runner, which Django's runner uses too."""
import os
import re
import sys

from proofloop_report import (
    REPORT_VARIABLES,
    Report,
    Selection,
    describe,
    hide_from_children,
    plain,
)

RESULT_METHODS = (
    "startTest",
    "stopTest",
    "addSuccess",
    "addFailure",
    "addError",
    "addSkip",
    "addSubTest",
    "addExpectedFailure",
    "addUnexpectedSuccess",
)
# As in "setUpClass (module.Class)".
FIXTURE_DESCRIPTION = re.compile(r"(\w+) \((.*)\)$")


def watch(unittest):
    run = unittest.TextTestRunner.run

    def run_and_report(runner, suite):
        folder = os.environ.get("PROOFLOOP_UNITTEST")
        if not folder:
            return run(runner, suite)
        selection = Selection(folder)
        recorder = Recorder(Report(folder), narrow(suite, selection, unittest))
        make_result = runner._makeResult
        runner._makeResult = lambda: recorder.listen_to(make_result())
        if selection.files is not None:
            runner.failfast = False
        hidden = {name: os.environ[name] for name in REPORT_VARIABLES if name in os.environ}
        hide_from_children()
        try:
            result = run(runner, suite)
        finally:
            os.environ.update(hidden)
            del runner._makeResult
        recorder.end()
        return result

    unittest.TextTestRunner.run = run_and_report


def identify(test):
    doctest = getattr(test, "_dt_test", None)
    if doctest:
        return {"file": os.path.abspath(doctest.filename or ""), "name": doctest.name}
    name = "%s.%s" % (type(test).__qualname__, getattr(test, "_testMethodName", "runTest"))
    return {"file": file_of_module(type(test).__module__), "name": name}


def file_of_module(name):
    path = getattr(sys.modules.get(name), "__file__", None)
    return os.path.abspath(path) if path else ""


def is_stand_in(test):
    """The loader makes up a test for a module that failed to load, or that skipped itself."""
    return type(test).__module__ == "unittest.loader"


def file_of_stand_in(test):
    stem = os.path.join(*test._testMethodName.split("."))
    names = "|".join(re.escape(stem + ending) for ending in (".py", os.sep + "__init__.py"))
    found = re.search(r'File "([^"]*(?:%s))"' % names, str(getattr(test, "_exception", "")))
    return os.path.abspath(found.group(1)) if found else ""


def is_wanted(test, selection):
    if not is_stand_in(test):
        return selection.wants(identify(test))
    path = file_of_stand_in(test)
    return not path or selection.wants_file(path)


def class_of(test):
    return type(test).__module__ + "." + type(test).__qualname__


def narrow(suite, selection, unittest):
    """Takes the unwanted tests out of the suite, and returns the rest."""
    if not isinstance(suite, unittest.BaseTestSuite):
        return [suite] if is_wanted(suite, selection) else []
    children = [(child, narrow(child, selection, unittest)) for child in suite]
    # Django's parallel suite keeps its children apart, and does not mind an empty one.
    if selection.narrows and not hasattr(suite, "subsuites"):
        suite._tests = [child for child, tests in children if tests]
    return [test for _, tests in children for test in tests]


class Recorder:
    def __init__(self, report, tests):
        self.report = report
        real = [test for test in tests if not is_stand_in(test)]
        self.planned = len(real)
        # By description, so that finished tests can be freed.
        self.waiting = [(type(test).__module__, class_of(test), identify(test)) for test in real]
        self.started = set()
        self.status = "skipped"
        self.raised = []

    def listen_to(self, result):
        for name in RESULT_METHODS:
            setattr(result, name, self._before(getattr(self, name), getattr(result, name)))
        return result

    @staticmethod
    def _before(ours, theirs):
        def both(*arguments):
            ours(*arguments)
            return theirs(*arguments)

        return both

    def startTest(self, test):
        self.started.add(class_of(test))
        if not is_stand_in(test):
            self.report.add("begin", **identify(test))

    def stopTest(self, test):
        if not is_stand_in(test):
            status = "failed" if self.raised else self.status
            self.report.add("test", status=status, raised=self.raised, **identify(test))
        self.status, self.raised = "skipped", []

    def addSuccess(self, _test):
        self.status = "passed"

    def addExpectedFailure(self, _test, _error):
        self.status = "todo"

    def addUnexpectedSuccess(self, _test):
        self.raised.append(plain("Passed, although it is marked as an expected failure."))

    def addSubTest(self, _test, subtest, error):
        if error:
            self.raised.append(dict(describe(error[1], error[2]), label=subtest._subDescription()))

    def addError(self, test, error):
        if is_stand_in(test):
            raised = plain(str(error[1]))
            self.report.add("error", file=file_of_stand_in(test), loading=True, raised=raised)
        elif not self._settle_fixture(test, "failed", [describe(error[1], error[2])]):
            self.raised.append(describe(error[1], error[2]))

    addFailure = addError

    def addSkip(self, test, _reason):
        self._settle_fixture(test, "skipped", [])

    def _settle_fixture(self, holder, status, raised):
        """Reports the tests of a class or module whose set-up failed or skipped.

        unittest says nothing of them. Returns False if the holder is a test, not such a fixture.
        """
        if type(holder).__name__ != "_ErrorHolder":
            return False
        fixture = FIXTURE_DESCRIPTION.match(str(holder))
        if not fixture:
            return False
        stage, owner = fixture.groups()
        owned = [(name, test) for module, name, test in self.waiting if owner in (module, name)]
        unrun = []
        if stage.startswith("setUp"):
            unrun = [(name, test) for name, test in owned if name not in self.started]
        for name, test in unrun:
            self.started.add(name)
            self.report.add("test", status=status, raised=raised, **test)
        if raised and not unrun:
            path = next((test["file"] for _, test in owned), "")
            self.report.add("error", file=path, loading=False, raised=raised[0])
        return True

    def end(self):
        self.report.add("end", planned=self.planned, interrupted=False)
