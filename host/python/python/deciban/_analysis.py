"""Bayes factors, one at a time and for arrays."""

from functools import cached_property
from typing import Any

from . import _deciban
from ._call import Call, Named, describe
from ._columns import array_of, is_sequence
from ._errors import Error
from ._result import Fields, Result


class Analysis(Result):
    """A Bayes factor. The posterior, the cautions and the other fields are worked out on first use."""

    __module__ = "deciban"
    _analysed: _deciban.Outcome | None = None

    def __init__(self, weighing: _deciban.Weighing, call: str | tuple[str, dict[str, Any]]) -> None:
        self._weighing = weighing
        self._origin = call

    @property
    def ln_bf10(self) -> float:
        """The natural logarithm of `bf10`, which never overflows."""
        return self._weighing.ln_bf10

    @property
    def bf10(self) -> float:
        """How many times as probable the data are under H1 as under H0."""
        return self._weighing.bf10

    @property
    def bf01(self) -> float:
        """How many times as probable the data are under H0 as under H1."""
        return self._weighing.bf01

    @property
    def p_h1(self) -> float:
        """The posterior probability of H1."""
        return self._weighing.p_h1

    @property
    def label(self) -> str:
        """The strength of the evidence, from anecdotal to extreme."""
        return self._weighing.label

    def _whole(self) -> _deciban.Outcome:
        if self._analysed is None:
            self._analysed = self._weighing.analyse()
        return self._analysed

    def _quoted_call(self) -> str:
        return self._origin if isinstance(self._origin, str) else describe(*self._origin)


class Analyses:
    """A Bayes factor for each element of some arrays. Each field is an array, and an index gives one `Analysis`.

    `ln_bf10`, `bf10` and `bf01` are quick. Any other field takes a whole analysis of each element.
    """

    __module__ = "deciban"

    def __init__(self, function: str, test: _deciban.BayesTest, fixed: Named, arrays: dict[str, Any]) -> None:
        import numpy

        try:
            self.shape = numpy.broadcast_shapes(*(array.shape for array in arrays.values()))
        except ValueError:
            shapes = " and ".join(f"`{name}` {array.shape}" for name, array in arrays.items())
            raise Error(f"the shapes of {shapes} do not broadcast") from None
        # Copies, so that a later change to the caller's arrays cannot change the other fields.
        copies = [(name, numpy.broadcast_to(array, self.shape).tobytes()) for name, array in arrays.items()]
        self._arrays = {name: numpy.frombuffer(copy).reshape(self.shape) for name, copy in copies}
        self._function, self._test, self._fixed = function, test, fixed
        self.ln_bf10 = numpy.frombuffer(test.weigh_each(fixed, copies, self.shape)).reshape(self.shape).copy()

    @property
    def bf10(self) -> Any:
        return exponential(self.ln_bf10)

    @property
    def bf01(self) -> Any:
        return exponential(-self.ln_bf10)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        arrays = {name: array[index] for name, array in self._arrays.items()}
        if any(array.ndim for array in arrays.values()):
            return Analyses(self._function, self._test, self._fixed, arrays)
        named = self._fixed + [(name, float(number)) for name, number in arrays.items()]
        return Analysis(self._test.weigh(named), (self._function, dict(named)))

    @cached_property
    def _elements(self) -> list[Analysis | None]:
        import numpy

        is_missing = numpy.isnan(self.ln_bf10)
        return [None if is_missing[index] else self[index] for index in numpy.ndindex(self.shape)]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return stacked([element and getattr(element, name) for element in self._elements], self.shape)

    def __repr__(self) -> str:
        return f"Analyses(ln_bf10={self.ln_bf10!r})"


def exponential(array: Any) -> Any:
    import numpy

    with numpy.errstate(over="ignore"):
        return numpy.exp(array)


def stacked(values: list[Any], shape: tuple[int, ...]) -> Any:
    """One field of all elements, as an array or as fields that are arrays."""
    import numpy

    known = [value for value in values if value is not None]
    if known and isinstance(known[0], Fields):
        return Fields({name: stacked([value and value.get(name) for value in values], shape) for name in known[0]})
    is_numeric = all(type(value) in (int, float) for value in known)
    return (numpy.array(values, float) if is_numeric else numpy.fromiter(values, object)).reshape(shape)


def analyse(function: str, test: _deciban.BayesTest, call: Call, data: tuple[Any, ...]) -> Any:
    """The long way, for data and arrays."""
    if (file := call.take_data(data)) is not None:
        return call.draw(Analysis(test.weigh([("file", file), *call.named()]), call.text))
    takes_one = [name for name, about in call.arguments.items() if not about.repeats and "," not in about.value_name]
    arrays = {name: floats_of(name, call.given.pop(name)) for name in takes_one if is_sequence(call.given.get(name))}
    if not arrays:
        return call.draw(Analysis(test.weigh(call.named()), call.text))
    call.refuse_drawing()
    return Analyses(function, test, call.named(), arrays)


def floats_of(name: str, values: Any) -> Any:
    array = array_of(name, values)
    if array.dtype == object and not all(item is None or type(item) is float or is_small(item) for item in array.flat):
        raise Error(f"`{name}`: an array must hold numbers, and no integer above 2**53")
    return array.astype(float, copy=False)


def is_small(item: object) -> bool:
    return type(item) is int and float(item) == item
