"""Every command that the manual shows does what its page says."""

import re

import pytest
from manual import PAGES, Page
from manual_reader import EXCEPTIONS, Reader, covers
from program import ROOT


@pytest.mark.parametrize("name", [name for name in PAGES if name not in EXCEPTIONS["pages"]])
def test_page(name, tmp_path):
    faults = Reader(Page(name), tmp_path).follow()
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)


def code_of(name):
    return " ".join(re.sub(r"^\s*#.*", "", (ROOT / name).read_text(), flags=re.M).split())


def is_reached(name):
    """Whether it is a test, or a script that .ci/run leads to. Scripts may name each other in a circle."""
    reached = [".ci/run"]
    for caller in reached:
        reached += set(re.findall(r"scripts/[\w-]+(?![\w.-])", code_of(caller))) - set(reached)
    return name in reached or re.fullmatch(r"tests/\w+/test_\w+\.py", name)


@pytest.mark.parametrize(
    "entry", [e for e in EXCEPTIONS["command"] if "run_by" in e], ids=lambda e: e["shown"]
)
def test_exception_is_run_elsewhere(entry):
    assert is_reached(entry["run_by"])
    assert entry["shown"] == ".ci/run" or entry["as"] in code_of(entry["run_by"])


@pytest.mark.parametrize(("name", "test"), EXCEPTIONS["pages"].items())
def test_exception_is_followed_by_its_own_test(name, test):
    assert is_reached(test)
    assert f'Reader(Page("{name}")' in code_of(test)


def test_exception_is_still_shown():
    shown = [(page, command) for page in map(Page, PAGES) for command in page.commands]
    assert [e["shown"] for e in EXCEPTIONS["command"] if not any(covers(e, *step) for step in shown)] == []
