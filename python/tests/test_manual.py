import doctest
from pathlib import Path


def test_the_page_prints_what_it_shows():
    page = Path(__file__).parents[2] / "docs/python.md"
    outcome = doctest.testfile(
        str(page), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert outcome.attempted > 10 and outcome.failed == 0
