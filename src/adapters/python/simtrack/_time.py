"""Turns a model's times into ticks. The text reader's scan.c has the same rule; a test holds both to it."""

from __future__ import annotations

import math
import numbers
import warnings
from decimal import Decimal
from fractions import Fraction
from typing import Union

from ._errors import TimeError

Time = Union[int, float, Fraction, Decimal]

_MOST_DRIFT = 2**-7
_QUIET_DRIFT = 2**-10
_PARTS: tuple[int, ...] = (*(10**power for power in range(1, 16)), *range(3, 100))
_PERIODS = {"s": 10**15, "ms": 10**12, "us": 10**9, "ns": 10**6, "ps": 10**3, "fs": 1}
_FREQUENCIES = {"GHz": 1, "MHz": 10**3, "kHz": 10**6, "Hz": 10**9}


def _drift_at(ticks: int) -> float:
    """How far off a float can be after it has been summed to `ticks`, a tick at a time."""
    return min((ticks + 64) ** 2 / 2**53, _MOST_DRIFT)


def _parts_for(ticks: int, fraction: Fraction) -> int | None:
    """Into how many parts to cut a tick so that `fraction` of one is whole."""
    for parts in _PARTS:
        count = fraction * parts
        nearest = round(count)
        if 0 < nearest < min(parts, 10**9) and abs(count - nearest) <= min(_drift_at(ticks * parts), 2**-20):
            return parts
    return None


def _name_of(nanoseconds: Fraction) -> str:
    counts = [(nanoseconds * 10**6 / size, suffix) for suffix, size in _PERIODS.items()]
    counts += [(size / nanoseconds, suffix) for suffix, size in _FREQUENCIES.items()]
    return next(
        (f"{count}{suffix}" for count, suffix in counts if count.denominator == 1), f"{nanoseconds}ns"
    )


def _ratio_of(time: Time) -> tuple[int, int]:
    if isinstance(time, numbers.Rational):
        return int(time.numerator), int(time.denominator)
    if not isinstance(time, (float, Decimal)):
        raise TypeError(f"the time is {time!r}; expected an int, float, Fraction or Decimal")
    if not math.isfinite(time):
        raise TimeError(f"the time is {time}; expected a finite one")
    # A float stands for the decimal that it prints as: 0.1, and not the binary fraction next to that.
    if isinstance(time, float) and not time.is_integer():
        time = Decimal(float.__repr__(time))
    return time.as_integer_ratio()


class Scale:
    """From the model's unit to the tracker's tick, both in nanoseconds. With no unit, times are ticks."""

    def __init__(self, unit: Fraction | None = None, tick: Fraction = Fraction(1)) -> None:
        self._has_unit = unit is not None
        self._tick = tick
        self._ticks, self._units = ((unit or tick) / tick).as_integer_ratio()
        self._has_warned = False

    def ticks(self, time: Time) -> int:
        numerator, denominator = (time, 1) if type(time) is int else _ratio_of(time)
        numerator *= self._ticks
        denominator *= self._units
        ticks = (2 * numerator + denominator) // (2 * denominator)
        if not 0 <= ticks < 2**63:
            raise TimeError(f"the time is {time}; expected a whole number of ticks from 0 to 2**63 - 1")
        excess = numerator - ticks * denominator
        if excess:
            drift = abs(excess) / denominator
            if not isinstance(time, float) or drift > _drift_at(ticks):
                raise self._refusal(time, ticks, Fraction(excess, denominator) % 1)
            if drift > _QUIET_DRIFT and not self._has_warned:
                self._has_warned = True
                message = (
                    f"the time {time} is over 1/1024 of a tick off, which is taken for the drift of a sum"
                )
                warnings.warn(message, RuntimeWarning, stacklevel=2)
        return ticks

    def _refusal(self, time: Time, ticks: int, fraction: Fraction) -> TimeError:
        problem = f"the time is {time}, which is no whole number of ticks"
        parts = _parts_for(ticks, fraction)
        if parts is None:
            return TimeError(
                f"{problem}, nor of any simple part of one; "
                "round it, or give a coarser --time-unit if it is a sum that has drifted"
            )
        advice = f"give --time-unit {_name_of(self._tick / parts)}"
        if self._has_unit:
            return TimeError(f"{problem} of {_name_of(self._tick)}; {advice}")
        return TimeError(f"{problem}; if the model counts in 1ns, give the tracker unit='1ns', and {advice}")
