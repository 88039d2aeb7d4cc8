"""Sequences, arrays and tables as columns for the library. NumPy is imported on first use."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _deciban
from ._errors import ArgumentError, Error

# Up to here a float holds every integer.
LARGEST_EXACT = 2**53


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_table(value: object) -> bool:
    """A dict of columns or a data frame."""
    return isinstance(value, Mapping) or hasattr(type(value), "columns")


def is_sequence(value: object) -> bool:
    is_single = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_single


def array_of(name: str, values: Any) -> Any:
    """An array of floats with NaN for a missing value, if floats can hold the values. Otherwise one of objects."""
    import numpy

    if not is_sequence(values) or isinstance(values, set | frozenset):
        raise ArgumentError(f"`{name}` must be a sequence, not {type(values).__name__}")
    try:
        array = numpy.asarray(values if hasattr(values, "__len__") else (values := list(values)))
    except ValueError as cause:
        raise Error(f"`{name}`: {cause}") from None
    kind = array.dtype.kind
    if kind == "f" or kind in "iu" and not (array.size and max(int(array.max()), -int(array.min())) > LARGEST_EXACT):
        array = array.astype(float, copy=False)
    else:
        # A date must not pass for the number that it is stored as.
        array = (array.astype(str) if kind in "mM" else array).astype(object)
        if kind in "mM":
            array[array == "NaT"] = None
    if array.dtype == object and hasattr(values, "isna"):
        return numpy.where(values.isna(), numpy.nan, array)
    is_masked = isinstance(values, numpy.ndarray) and hasattr(values, "mask")
    return numpy.where(values.mask, numpy.nan, array) if is_masked else array


def text_of(cell: object) -> str:
    if type(cell) is str:
        return cell
    return "" if cell is None or (text := str(cell)) in ("nan", "<NA>") else text


def cells_of(name: str, values: Any) -> bytes | list[str]:
    array = array_of(name, values)
    if array.ndim != 1:
        raise Error(f"`{name}` must have one dimension, not {array.ndim}")
    return [text_of(cell) for cell in array.tolist()] if array.dtype == object else array.tobytes()


def columns_of(table: Any) -> list[tuple[Any, Any]]:
    """Each column of a table, with its label."""
    return list(table.items()) if hasattr(table, "items") else [(label, table[label]) for label in table.columns]


def frame_of(columns: list[tuple[Any, Any]]) -> _deciban.Columns:
    return _deciban.Columns([(str(label), cells_of(str(label), values)) for label, values in columns])
