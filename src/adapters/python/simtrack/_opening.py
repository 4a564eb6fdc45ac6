"""Opens the library's tracker, and learns how long its tick is."""

from __future__ import annotations

import ctypes
import math
import os
import shlex
from fractions import Fraction

from . import _library as c
from ._errors import Error
from ._time import Scale

_HOUR = 3600 * 10**9


def _word(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"an option holds a NUL: {text!r}")
    return os.fsencode(text)


def _take_flags(options: int, argv: list[str]) -> list[str]:
    count = ctypes.c_int(len(argv))
    words = (ctypes.c_char_p * (len(argv) + 1))(*map(_word, argv))
    c.options_take_args(options, ctypes.byref(count), words, None)
    return [os.fsdecode(word) for word in words[: count.value] if word is not None]


def _open(text: str, argv: list[str], *, reads_environment: bool = True) -> int:
    options = c.options_new()
    try:
        c.options_add(options, _word(text))
        if not reads_environment:
            c.options_ignore_environment(options)
        others = _take_flags(options, argv)
        tracker: int = c.checked(c.open_with, options)
        argv[:] = others
        return tracker
    finally:
        c.options_free(options)


def _tick_of(tracker: int) -> Fraction | None:
    """In nanoseconds, from the ticks in as many hours as 64 bits hold. None if the clock cannot tell."""
    clock = c.clock_new(tracker, b"3600s")
    ticks_in_one = c.clock_ticks(clock, 1)
    if ticks_in_one == 1:
        return None
    hours = (2**64 - 1) // ticks_in_one
    tick = Fraction(hours * _HOUR, c.clock_ticks(clock, hours))
    # The count was rounded up by less than one part in 2**62, so no other fraction this simple is as near.
    return tick.limit_denominator(math.isqrt(2**61 // tick))


def open_tracker(options: str, unit: str | None, argv: list[str]) -> tuple[int, Scale]:
    if unit is None:
        return _open(options, argv), Scale()
    default = f"--time-unit {shlex.quote(unit)}"
    # A tracker that records nothing reads the unit, so that the library's is the only grammar.
    reader = _open(f"--off {default}", [], reads_environment=False)
    length = _tick_of(reader)
    c.close(reader, None)
    if length is None and unit.lower() != "cycle":
        raise Error(f"the unit is {unit}; expected one from 1fs to under an hour")
    tracker = _open(f"{default} {options}", argv)
    if length is None:
        return tracker, Scale()
    tick = _tick_of(tracker)
    if tick is None:
        c.close(tracker, None)
        raise Error(
            f"a model that counts in {unit} needs a --time-unit with a length, from 1fs to under an hour"
        )
    return tracker, Scale(length, tick)
