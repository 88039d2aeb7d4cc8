"""Prints the type stubs of `_commands`, from the arguments that the library declares.

usage: python -m deciban._stubs > _commands.pyi
"""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from . import _commands
from ._declared import TAKEN, Argument, Arguments

HEAD = """\
# Made by `python -m deciban._stubs`.
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, SupportsFloat, TypeAlias, overload

from ._analysis import Analysis
from ._result import Fields, Result
from ._run import Run

_Path: TypeAlias = str | PathLike[str]
_Value: TypeAlias = float | str
_Values: TypeAlias = _Value | Iterable[SupportsFloat | str]
_Column: TypeAlias = str | int | Iterable[Any]
_Data: TypeAlias = _Path | Iterable[Any]
"""
TESTS = ("binomial", "proportions", "normal", "ttest", "correlation", "variances")
PLAN = "plan: SavedPlan | _Path"


def type_of(argument: Argument) -> str:
    if argument.form in ("flag", "path", "input"):
        return {"flag": "bool", "path": "_Path", "input": "_Data"}[argument.form]
    if argument.choices and not argument.repeats:
        return "Literal[" + ", ".join(f'"{choice}"' for choice in argument.choices) + "]"
    if "=" in argument.value_name:
        return "str | Iterable[str] | Mapping[str, Any]"
    if "," in argument.value_name:
        return "_Value | Iterable[Any]"
    return "_Column" if argument.value_name == "COL" else "_Values" if argument.repeats else "_Value"


def stub(name: str, own: list[str], arguments: Arguments, returns: str, doc: str | None = None) -> str:
    lines = [*own, *["*"] * (not any(parameter.startswith("*") for parameter in own))]
    for keyword, argument in arguments.items():
        kind = type_of(argument)
        if name in TESTS and kind == "_Value":
            kind = "_Values"
        is_required = argument.is_required and not argument.aliases
        lines.append(f"{keyword}: {kind}" if is_required else f"{keyword}: {kind} | None = None")
    parameters = "".join(f"    {line},\n" for line in lines)
    body = " ..." if doc is None else "\n" + textwrap.indent(f'"""{doc}\n"""', "    ")
    return f"def {name}(\n{parameters}) -> {returns}:{body}\n"


def declared(function: Callable[..., Any], own: list[str], returns: str) -> str:
    return stub(function.__name__, own, TAKEN[function], returns, function.__doc__)


def plain(function: Callable[..., Any], parameters: str, returns: str) -> str:
    return f'def {function.__name__}({parameters}) -> {returns}:\n    """{inspect.getdoc(function)}"""\n'


def stubs() -> str:
    module: Any = _commands
    studies = (
        "@overload\n" + stub("simulate", [f'test: Literal["{test}"]'], study, "Result") for test, study in module.STUDIES.items()
    )
    parts = [
        HEAD,
        "class SavedPlan:\n" + textwrap.indent(declared(module.SavedPlan.start, ["self"], "Run"), "    "),
        "class Plan(Result, SavedPlan): ...\n",
        *(declared(getattr(module, test), ["*data: _Data"], "Analysis | Any") for test in TESTS),
        declared(module.compare, [], "Result"),
        declared(module.batch, ["file: _Data"], "list[Fields]"),
        "".join(studies) + declared(module.plan, [], "Plan"),
        plain(module.load_plan, "path: _Path", "SavedPlan"),
        declared(module.run, [PLAN, "file: _Data | None = None", "*", "command: Iterable[_Path] | None = None"], "Result | Any"),
        declared(module.start, [PLAN], "Result"),
        declared(module.watch, [PLAN], "Result"),
        plain(module.history, "*, port: str", "Result"),
        plain(module.replay, "record: _Path", "Result"),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    print(stubs(), end="")
