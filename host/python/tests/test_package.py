"""The stubs, the docstrings, the manual's page and the examples."""

import doctest
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import deciban
import pytest
from deciban._stubs import stubs


def python(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, check=False)


def test_the_stubs_are_up_to_date() -> None:
    installed = Path(deciban.__file__).with_name("_commands.pyi").read_text()
    assert installed == stubs(), "run: target/python/bin/python -m deciban._stubs > host/python/python/deciban/_commands.pyi"


def test_a_type_checker_finds_mistakes_and_nothing_else(checkout: Path) -> None:
    Path("bench.py").write_text(
        "import deciban\n"
        "deciban.ttest([1.0, 2.0], side='less').bf10 + deciban.simulate('ttest', effect=[0, 1], n=20).seed\n"
        "deciban.ttest(t=2, n=20, side='up')\n"
        "deciban.plan(aql=0.01, rql=0.05).start(batch=3)\n"
    )
    examples = [checkout / "examples" / name for name in ("multimeter.py", "test_flaky.py")]
    errors = [line for line in python("-m", "mypy", "bench.py", *examples).stdout.splitlines() if ": error:" in line]
    assert [error.split(": ")[0] for error in errors] == ["bench.py:3", "bench.py:4"], errors


def test_help_lists_the_arguments() -> None:
    assert "pass_" in inspect.signature(deciban.binomial).parameters
    assert "rql: The failure rate of a bad lot" in str(deciban.plan.__doc__)


def test_the_docstring_and_the_manual(checkout: Path) -> None:
    page = (checkout / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    for failed, attempted in (doctest.testmod(deciban), doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)):
        assert attempted > 0 == failed


def test_the_multimeter_example(checkout: Path) -> None:
    finished = python(checkout / "examples/multimeter.py", "A17")
    assert finished.returncode == 0, finished.stderr
    assert deciban.replay("A17.jsonl").n == 55 and "Simulated,DMM" in Path("A17.html").read_text()


def test_the_flaky_example(checkout: Path) -> None:
    example = checkout / "examples/test_flaky.py"
    assert "1 passed" in python("-m", "pytest", "-p", "no:cacheprovider", example).stdout
    results = iter(([True] * 9 + [False]) * 100)
    with pytest.raises(AssertionError, match="reject"):
        runpy.run_path(str(example))["assert_rarely_fails"](lambda: next(results))
