"""What every result can do."""

import html
import os
from typing import Any

from . import _deciban
from ._errors import Error


class Fields(dict[str, Any]):
    """A JSON object, whose fields are both items and attributes."""

    __module__ = "deciban"
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no field {name!r}; there are {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def with_attributes(value: Any) -> Any:
    if type(value) is dict:
        return Fields({name: with_attributes(item) for name, item in value.items()})
    return [with_attributes(item) for item in value] if type(value) in (list, tuple) else value


class Result:
    """A result. It prints as on the command line, and its attributes are the fields of its JSON."""

    __module__ = "deciban"
    _fields: Fields | None = None

    def __init__(self, outcome: _deciban.Outcome, call: str) -> None:
        self._outcome, self._call = outcome, call

    def _whole(self) -> _deciban.Outcome:
        return self._outcome

    def _quoted_call(self) -> str:
        return self._call

    def to_dict(self) -> Fields:
        """All the fields. Unlike JSON, they keep a value that is infinite."""
        if self._fields is None:
            self._fields = with_attributes(self._whole().fields())
        return self._fields

    def to_json(self) -> str:
        """What the command prints with --json."""
        return self._whole().json()

    def svg(self, kind: str | None = None) -> str:
        """A plot as SVG, by default the main one."""
        return self._whole().svg(kind)

    def plot(self, path: str | os.PathLike[str], kind: str | None = None) -> None:
        """Saves a plot as FILE.svg or FILE.png, by default the main one."""
        self._whole().save_plot(path, kind)

    def report(self, path: str | os.PathLike[str]) -> None:
        """Saves the result with all its plots as one printable page, FILE.html."""
        self._whole().save_report(path, self._quoted_call())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return Fields.__getattr__(self.to_dict(), name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.to_dict()]

    def __repr__(self) -> str:
        return self._whole().text().rstrip("\n")

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except Error:
            return None

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>{self._repr_svg_() or ''}"
