"""The arguments that the library declares, and the signatures and docstrings that follow from them."""

import inspect
import keyword
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from . import _deciban

Function = TypeVar("Function", bound=Callable[..., Any])


class Argument(NamedTuple):
    name: str
    help: str
    form: str
    value_name: str = ""
    aliases: Iterable[str] = ()
    choices: Iterable[str] = ()
    repeats: bool = False
    is_required: bool = False

    @property
    def keyword(self) -> str:
        """Its name in Python, where `pass` is reserved."""
        return self.name + "_" * keyword.iskeyword(self.name)

    @property
    def can_be_column(self) -> bool:
        return self.value_name == "COL" or self.name in ("successes", "trials")


class Arguments(dict[str, Argument]):
    """A function's arguments, by each of their keywords."""

    def __init__(self, *groups: Iterable[Argument]) -> None:
        self.listed = [argument for group in groups for argument in group]
        super().__init__({name: argument for argument in self.listed for name in (argument.keyword, *argument.aliases)})

    def help(self) -> str:
        """A line or two for each."""
        lines = []
        for argument in self.listed:
            text = " ".join(argument.help.split()).replace("may be repeated", "may be a list").replace("`pass`", "`pass_`")
            lines += textwrap.wrap(f"{argument.keyword}: {text}", 100, initial_indent="    ", subsequent_indent="        ")
        return "\n".join(lines)


DECLARED = {name: [Argument(**about) for about in request] for name, request in _deciban.declarations()}

DRAWING = [
    Argument("plot", "Draw the result, as FILE.svg or FILE.png", "path"),
    Argument("plot_kind", "Which plot to draw", "name"),
    Argument("report", "Save the result with all its plots as one printable page, FILE.html", "path"),
]

# The arguments of each function that `takes` has decorated.
TAKEN: dict[Callable[..., Any], Arguments] = {}


def takes(arguments: Arguments) -> Callable[[Function], Function]:
    """Spells out a function's `**keywords` in its signature and its docstring."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        declared = [
            inspect.Parameter(argument.keyword, inspect.Parameter.KEYWORD_ONLY, default=default_of(argument))
            for argument in arguments.listed
        ]
        function.__signature__ = signature.replace(parameters=own + declared)
        function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nArgs:\n{arguments.help()}"
        TAKEN[function] = arguments
        return function

    return decorate


def default_of(argument: Argument) -> object:
    return inspect.Parameter.empty if argument.is_required else False if argument.form == "flag" else None
