import gc
import math
import os
import sys
import sysconfig

from hypothesis import HealthCheck, is_hypothesis_test, settings

from tests import installed

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    # The README's command does not activate the environment, and tests run the bnsym that is installed in it.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    # Without bytecode, each of those processes would take a second to compile the package.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.set_threshold(500_000)  # as in the command line: terms are trees, and searching them for cycles is slow
    config.addinivalue_line("markers", "needs(*programs, script): skipped where one is missing or broken, except in CI")


def pytest_collection_modifyitems(items):
    """CI gives each property all its random examples. Elsewhere it gets a quarter of them."""
    if not installed.IN_CI:
        for test in filter(is_hypothesis_test, {item.function for item in items}):
            own = test._hypothesis_internal_use_settings
            test._hypothesis_internal_use_settings = settings(own, max_examples=math.ceil(own.max_examples / 4))
    gc.freeze()  # the modules and the tests stay to the end


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            installed.require(installed.lack(program, **mark.kwargs))
