"""One call's arguments, in the forms that the library takes."""

import difflib
import numbers
import os
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from . import _deciban
from ._columns import columns_of, frame_of, is_path, is_sequence, is_table
from ._declared import DRAWING, Argument, Arguments
from ._errors import ArgumentError

Named = list[tuple[str, Any]]

BRIEF = reprlib.Repr()
BRIEF.maxstring = BRIEF.maxother = 200
BRIEF.maxlist = BRIEF.maxtuple = BRIEF.maxdict = 20


class Quoted(str):
    """Source code, which a report quotes as it is."""


class Call:
    """The given arguments by their declared names. None stands for one that is not given."""

    def __init__(self, function: str, arguments: Arguments, keywords: dict[str, Any], data: tuple[Any, ...] = ()) -> None:
        self.arguments = {argument.name: argument for argument in arguments.listed}
        self.text = describe(function, keywords, data)
        self.given: dict[str, Any] = {}
        for keyword, value in keywords.items():
            if keyword not in arguments:
                guesses = "".join(f"; did you mean `{guess}`?" for guess in difflib.get_close_matches(keyword, arguments, 1))
                raise ArgumentError(f"{function}() has no argument `{keyword}`{guesses}")
            self.give(arguments[keyword].name, value)
        self.drawing = {argument.name: self.given.pop(argument.name, None) for argument in DRAWING}
        if self.drawing["plot_kind"] and not self.drawing["plot"]:
            raise ArgumentError("`plot_kind` needs `plot`")
        for name in ("plot", "report"):
            if self.drawing[name] is not None:
                _deciban.check_destination(name, self.drawing[name])

    def give(self, name: str, value: Any) -> None:
        if value is not None and self.given.setdefault(name, value) is not value:
            raise ArgumentError(f"`{name}` is given twice")

    def take_data(self, data: tuple[Any, ...]) -> Any:
        """The file or the frame that the call reads, if any. Arguments that were columns then name them."""
        file = self.given.pop("file", None)
        if file is None and data and (is_path(data[0]) or is_table(data[0])):
            file, data = data[0], data[1:]
        elif file is not None and not (is_path(file) or is_table(file)):
            file, data = None, (file, *data)
        in_order = [name for name in ("x", "y", "column") if name in self.arguments]
        if len(data) > len(in_order) or (file is None and not all(map(is_sequence, data))):
            raise ArgumentError("only a file, a table or columns go without a keyword; give figures by their names")
        for name, values in zip(in_order, data):
            self.give(name, values)
        columns = {
            name: values
            for name, values in self.given.items()
            if self.arguments[name].value_name == "COL" and is_sequence(values)
        }
        if file is None:
            return self.gather(columns) if columns else None
        if columns:
            raise ArgumentError(f"beside a file or a table, `{next(iter(columns))}` is the name of a column")
        return file if is_path(file) else self.take_table(columns_of(file))

    def gather(self, columns: dict[str, Any]) -> _deciban.Columns:
        names_of_columns = [name for name in self.given if self.arguments[name].value_name == "COL" and name not in columns]
        if others := [name for name in names_of_columns if (name, self.given[name]) != ("unit", "line")]:
            raise ArgumentError(f"without a file or a table, `{others[0]}` must be a sequence")
        # Labels go first, since letters that follow a value could be its unit.
        names = sorted(columns, key=lambda name: name in ("x", "y", "column"))
        self.given |= {name: number for number, name in enumerate(names, 1)}
        headings = [getattr(columns[name], "name", None) for name in names]
        is_telling = all(isinstance(heading, str) for heading in headings) and len(set(headings)) == len(names)
        return frame_of(list(zip(headings if is_telling else names, (columns[name] for name in names))))

    def take_table(self, columns: list[tuple[Any, Any]]) -> _deciban.Columns:
        # A label that looks like a number must not be taken for a position.
        positions = {str(label): number for number, (label, _) in enumerate(columns, 1) if str(label).isdigit()}
        for name, value in self.given.items():
            if self.arguments[name].can_be_column:
                self.given[name] = positions.get(str(value), value)
        return frame_of(columns)

    def named(self) -> Named:
        return [(name, one) for name, value in self.given.items() for one in spread(self.arguments[name], value)]

    def draw(self, result: Any) -> Any:
        if self.drawing["plot"] is not None:
            result.plot(self.drawing["plot"], self.drawing["plot_kind"])
        if self.drawing["report"] is not None:
            result.report(self.drawing["report"])
        return result

    def refuse_drawing(self) -> None:
        if any(self.drawing.values()):
            raise ArgumentError("a `plot` or a `report` shows one result, and this call gives several")


def spread(argument: Argument, value: Any) -> Iterator[Any]:
    """The plain values that `value` stands for."""

    def joined(parts: Any, mark: str = ",") -> str:
        return mark.join(joined(part, ":") for part in parts) if is_sequence(parts) else str(plain(argument, parts))

    if isinstance(value, Mapping) and "=" in argument.value_name:
        yield from (f"{key}={joined(item) if is_sequence(item) else item}" for key, item in value.items())
    elif is_sequence(value) and argument.repeats:
        yield from (plain(argument, item) for item in value)
    elif is_sequence(value) and "," in argument.value_name:
        yield joined(value)
    else:
        yield plain(argument, value)


def plain(argument: Argument, value: Any) -> Any:
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool | os.PathLike):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if hasattr(value, "__float__") and not is_sequence(value):
        return float(value)
    raise ArgumentError(f"`{argument.keyword}` cannot be {brief(value)}")


def describe(function: str, keywords: dict[str, Any], data: tuple[Any, ...] = ()) -> str:
    """The call as a report quotes it."""
    return f"{function}({', '.join([*map(brief, data), *(f'{name}={brief(value)}' for name, value in keywords.items())])})"


def brief(value: Any) -> str:
    if isinstance(value, Quoted):
        return value
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    shape = getattr(value, "shape", ())
    return f"<{type(value).__name__} of {' by '.join(map(str, shape))}>" if shape else BRIEF.repr(value)
