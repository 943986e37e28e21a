"""Which tests `--quick` leaves out, and how the tests are shared between workers."""

from pathlib import Path

import pytest

TESTS = Path(__file__).parent
# Tests that need one of these slow fixtures stay on one worker, which makes it once.
GROUPS = {"project": "project", "base_install": "install", "wheel": "install"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Skip the tests that need an extra.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        slow = (group for name, group in GROUPS.items() if name in item.fixturenames)
        item.add_marker(pytest.mark.xdist_group(next(slow, item.path.stem)))
    # The longest group starts first, so that the other worker does the rest meanwhile.
    items.sort(key=lambda item: "project" not in item.fixturenames)


class ModuleThatMayNeedAnExtra(pytest.Module):
    def collect(self):
        try:
            return super().collect()
        except self.CollectError as error:
            cause = error.__cause__
            is_missing = isinstance(cause, ModuleNotFoundError)
            if is_missing and not cause.name.startswith(("spacy_metaphor", "scripts")):
                pytest.skip(f"needs {cause.name}", allow_module_level=True)
            raise


def pytest_pycollect_makemodule(module_path, parent):
    if parent.config.getoption("quick"):
        return ModuleThatMayNeedAnExtra.from_parent(parent, path=module_path)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and item.config.getoption("quick") and _lacks_an_extra(call.excinfo):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), item.location[1], f"Skipped: {call.excinfo.value}")
    return report


def _lacks_an_extra(failure):
    """The package asked for one, or the test imports one. Other failed imports are faults."""
    if failure is None:
        return False
    is_tests_own = Path(failure.traceback[-1].path).is_relative_to(TESTS)
    is_asked_for = "which comes with the" in str(failure.value)
    return is_asked_for or (failure.errisinstance(ModuleNotFoundError) and is_tests_own)
