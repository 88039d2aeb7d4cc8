"""A run that is fed unit by unit."""

import operator
from types import TracebackType
from typing import Any

from . import _deciban
from ._errors import ArgumentError, Error
from ._result import Fields, Result

ABSENT: Any = object()


class Run(Result):
    """A run under way, from `Plan.start`. It closes itself at its verdict.

    Until then its fields are `n`, `failures`, `invalid`, `ln_bf10`, `to_accept`, and `verdict`, which is None.
    Afterwards they are those of `deciban run`. Leaving a `with` block finishes it. If that is by an exception,
    its record stays open, for `resume=True`.
    """

    __module__ = "deciban"

    def __init__(self, live: _deciban.LiveRun, call: str) -> None:
        self._live, self._call = live, call
        self._is_open = True
        # A record can break off between the deciding unit and the verdict.
        if live.is_over():
            self.finish()

    def observe(
        self,
        passed: bool | None = ABSENT,
        value: float | str | None = ABSENT,
        failures: int = ABSENT,
        trials: float = ABSENT,
        exposure: float = ABSENT,
        serial: str | None = None,
    ) -> str | None:
        """Counts a unit or a batch, and returns the verdict, or None if the run needs more.

        A run with `keep_going` returns "alarm" at each alarm, and then takes further units.

        Args:
            passed: True or False. None is an invalid reading
            value: A measurement, or an instrument's answer such as "3.3 V". None and NaN are invalid readings
            failures: The failures in a batch of `trials`, or in the `exposure` since the call before
            serial: What the record and the report call the unit. Each counts once, unless the run has unit="line"
        """
        if not self._is_open:
            return self._latched()
        if serial is not None:
            serial = str(serial)
        if failures is not ABSENT or trials is not ABSENT or exposure is not ABSENT:
            if passed is not ABSENT or value is not ABSENT or (trials is ABSENT) == (exposure is ABSENT):
                raise ArgumentError(ONE_WAY)
            if exposure is ABSENT:
                has_verdict = self._live.counts(count("failures", failures), count("trials", trials), serial)
            else:
                has_verdict = self._live.events(count("failures", failures), number("exposure", exposure), serial)
        elif value is ABSENT:
            has_verdict = self._live.result(passed if passed is True or passed is False else truth(passed), serial)
        elif passed is not ABSENT:
            raise ArgumentError(ONE_WAY)
        elif type(value) is float:
            has_verdict = self._live.number(value, serial)
        elif isinstance(value, str):
            has_verdict = self._live.answer(value, serial)
        else:
            has_verdict = self._live.number(number("value", value), serial)
        if not has_verdict:
            return None
        return self.finish() if self._live.is_over() else "alarm"

    def finish(self) -> str:
        """Ends the run, since there are no more units, and returns its verdict."""
        self._close(is_broken_off=False)
        return self.to_dict()["verdict"]

    def _close(self, is_broken_off: bool) -> None:
        if self._is_open:
            self._is_open = False
            self._outcome = self._live.close(is_broken_off)

    def _latched(self) -> str:
        if not self.to_dict()["stopped"]:
            raise Error("the run was closed without a verdict, and takes no more units")
        return self.finish()

    def _whole(self) -> _deciban.Outcome:
        if self._is_open:
            raise Error("the run has no verdict yet; end it with finish() to report on it as it stands")
        if "_outcome" not in vars(self):
            raise Error("the run has failed, and has no result")
        return self._outcome

    def to_dict(self) -> Fields:
        return Fields(self._live.standing()) if self._is_open else super().to_dict()

    def __repr__(self) -> str:
        return f"No verdict yet: {self.to_dict()}" if self._is_open else super().__repr__()

    def __enter__(self) -> "Run":  # noqa: PYI034 (Python 3.10 has no Self)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._close(is_broken_off=kind is not None)


ONE_WAY = "give one of `passed`, `value`, and `failures` with `trials` or `exposure`"


def truth(passed: Any) -> bool | None:
    """Only a truth value will do: "FAIL" is true in Python, and an exit code of 0 is false."""
    if passed is ABSENT:
        raise ArgumentError(ONE_WAY)
    if passed is not None and not is_truth(passed):
        raise ArgumentError(f"`passed` must be True or False, not {passed!r}")
    return None if passed is None else bool(passed)


def is_truth(value: Any) -> bool:
    return isinstance(value, bool) or (getattr(value, "ndim", None) == 0 and value.dtype == bool)


def number(name: str, value: Any) -> float:
    if value is not None and (is_truth(value) or not hasattr(value, "__float__")):
        raise ArgumentError(f"`{name}` must be a number, not {value!r}")
    return float("nan" if value is None else value)


def count(name: str, value: Any) -> int:
    if value is ABSENT:
        raise ArgumentError(ONE_WAY)
    whole = operator.index(value) if hasattr(value, "__index__") else number(name, value)
    if not (0 <= whole < 2**63 and whole == int(whole)):
        raise Error(f"`{name}` must be a whole number from 0 up, not {value!r}")
    return int(whole)
