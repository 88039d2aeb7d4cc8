"""A function for each command. Their stubs are made by `python -m deciban._stubs`."""

import json
import os
from collections.abc import Callable
from typing import Any

from . import _deciban
from ._analysis import Analysis, analyse
from ._call import Call, Quoted, describe
from ._columns import is_sequence
from ._declared import DECLARED, DRAWING, Arguments, takes
from ._errors import ArgumentError, Error
from ._result import Fields, Result
from ._run import Run

STUDIES = {name.split()[1]: Arguments(request, DRAWING) for name, request in DECLARED.items() if name.startswith("simulate ")}
COMPARE = Arguments(DECLARED["compare"])
BATCH = Arguments(DECLARED["batch"])
PLAN = Arguments(DECLARED["plan"], DECLARED["plan outputs"], DRAWING)
RUN = Arguments(DECLARED["run"], DRAWING)
START = Arguments(DECLARED["start"], DRAWING)
WATCH = Arguments(DECLARED["watch"], DRAWING)

# A run that is fed by its caller reads no table and runs no command. Its `unit` can be "line".
NOT_FED = ("cumulative", "complete", "on_test", "sheet", "timeout", "keep")
FED = Arguments(a for a in DECLARED["run"] if (a.name == "unit" or "COL" not in a.value_name) and a.name not in NOT_FED)

DATA = """

Data go without a keyword: a file, a DataFrame or a dict of columns, whose columns the arguments name;
or the columns themselves. Figures may be arrays, which broadcast."""


def bayes_test(name: str, summary: str) -> Callable[..., Any]:
    test, arguments, called = _deciban.BayesTest(name), Arguments(DECLARED[name], DRAWING), f"deciban.{name}"
    weigh_figures = test.weigh_figures

    def function(*data: Any, **keywords: Any) -> Analysis:
        try:
            if not data and (weighing := weigh_figures(keywords)) is not None:
                return Analysis(weighing, (called, keywords))
            return analyse(called, test, Call(called, arguments, keywords, data), data)
        except Error as error:
            # The kernel speaks of "the sample size", and knows nothing of arguments.
            if "`" not in str(error):
                error.args = (f"{error}, in {describe(called, keywords, data)}",)
            raise

    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary + DATA * ("file" in arguments)
    return takes(arguments)(function)


binomial = bayes_test("binomial", "The Bayes factor for a rate. H0 defaults to 0.5 and H1 to beta(1,1).")
proportions = bayes_test("proportions", "The Bayes factor for the log odds ratio of two rates. H1 defaults to normal(0,1).")
normal = bayes_test("normal", "The Bayes factor for an effect in raw units. H0 defaults to 0, and H1 has no default.")
ttest = bayes_test("ttest", "The Bayes factor for a mean or a difference of means, by default that of the JZS test.")
correlation = bayes_test("correlation", "The Bayes factor for Pearson's correlation. JASP's default is scale=1.")
variances = bayes_test("variances", "The Bayes factor for a difference between two variances, paired or independent.")


@takes(COMPARE)
def compare(**keywords: Any) -> Result:
    """The posterior probabilities of two or more models. Each list has a value for each model."""
    call = Call("deciban.compare", COMPARE, keywords)
    return Result(_deciban.compare(call.named()), call.text)


@takes(BATCH)
def batch(file: Any, **keywords: Any) -> list[Fields]:
    """Many tests from a file or a table, a test to a row. A bad row gets an `error`, and the others go on.

    The column `test` names the function, and the others are named after its arguments.
    """
    call = Call("deciban.batch", BATCH, keywords)
    lines = _deciban.batch(call.take_data((file,)), call.named())
    return json.loads("[" + lines.rstrip().replace("\n", ",") + "]", object_hook=Fields)


def simulate(test: str, **keywords: Any) -> Result:
    """What evidence a study will give. Each argument that is given a list adds a dimension to the grid."""
    if test not in STUDIES:
        raise Error(f"`test` is one of {', '.join(STUDIES)}, not {test!r}")
    call = Call("deciban.simulate", STUDIES[test], keywords, (test,))
    return call.draw(Result(_deciban.simulate(test, call.named()), call.text))


simulate.__doc__ = f"{simulate.__doc__}" + "".join(f"\n\nArgs of {test!r}:\n{study.help()}" for test, study in STUDIES.items())


class SavedPlan:
    """A plan that can be carried out."""

    __module__ = "deciban"

    def __init__(self, handle: _deciban.PlanHandle, call: str) -> None:
        self._handle, self._call = handle, call

    @takes(FED)
    def start(self, **keywords: Any) -> Run:
        """Starts a run whose units you give to `Run.observe`. With `port` or `qemu`, a board counts them too."""
        call = Call("start", FED, keywords)
        return Run(self._handle.start(call.named()), f"{self._call}.{call.text}")

    def __repr__(self) -> str:
        return self._call


class Plan(Result, SavedPlan):
    """A plan that has just been designed, with its exact risks."""

    __module__ = "deciban"

    def __init__(self, outcome: _deciban.Outcome, handle: _deciban.PlanHandle, call: str) -> None:
        super().__init__(outcome, call)
        self._handle = handle


@takes(PLAN)
def plan(**keywords: Any) -> Plan:
    """Designs a sequential test. Only a plan with stated risks accepts or rejects a lot."""
    call = Call("deciban.plan", PLAN, keywords)
    named, outputs = call.named(), Arguments(DECLARED["plan outputs"])
    designed = _deciban.plan([pair for pair in named if pair[0] not in outputs], [pair for pair in named if pair[0] in outputs])
    return call.draw(Plan(*designed, call.text))


def load_plan(path: str | os.PathLike[str]) -> SavedPlan:
    """Reads a plan that was saved with `output`."""
    return SavedPlan(_deciban.load_plan(path), f"deciban.load_plan({os.fspath(path)!r})")


def under(plan: Any, function: str, arguments: Arguments, keywords: dict[str, Any], *data: Any) -> tuple[Any, Call]:
    """A call that carries out a plan, or the plan in a file."""
    plan = plan if isinstance(plan, SavedPlan) else load_plan(plan)
    return plan._handle, Call(function, arguments, keywords, (Quoted(plan._call), *data))


@takes(RUN)
def run(plan: Any, file: Any = None, *, command: Any = None, **keywords: Any) -> Any:
    """Tests a lot under a plan or a plan's file. With `each`, the result is a list of runs.

    The units come from a file, a table or a column, or from a `command`: a list of words to execute for each.
    """
    data = () if file is None else (file,)
    handle, call = under(plan, "deciban.run", RUN, keywords, *data, *([Quoted(f"command={command!r}")] * bool(command)))
    source = call.take_data(data)
    if (source is None) == (command is None):
        raise ArgumentError("give either a `file` or a `command`")
    if command is not None:
        if not is_sequence(command):
            raise ArgumentError("`command` is a list of words, which no shell reads")
        return call.draw(Result(handle.run_command([os.fspath(word) for word in command], call.named()), call.text))
    if "timeout" in call.given:
        raise ArgumentError("`timeout` needs `command`")
    if "each" in call.given:
        call.refuse_drawing()
        return [Result(outcome, call.text) for outcome in handle.run_each(source, call.named())]
    return call.draw(Result(handle.run(source, call.named()), call.text))


@takes(START)
def start(plan: Any, **keywords: Any) -> Result:
    """Starts a lot on a board that reads its own sensor, and watches it until its verdict."""
    handle, call = under(plan, "deciban.start", START, keywords)
    return call.draw(Result(handle.start_sensor(call.named()), call.text))


@takes(WATCH)
def watch(plan: Any, **keywords: Any) -> Result:
    """Follows the run on a board until its verdict. Leaving does not stop the board."""
    handle, call = under(plan, "deciban.watch", WATCH, keywords)
    return call.draw(Result(handle.watch(call.named()), call.text))


def history(*, port: str) -> Result:
    """The runs that a board has on record, abandoned ones included."""
    return Result(_deciban.history(port), f"deciban.history(port={port!r})")


def replay(record: str | os.PathLike[str]) -> Result:
    """Checks a saved run, and reaches its verdict again."""
    return Result(_deciban.replay(record), f"deciban.replay({os.fspath(record)!r})")
