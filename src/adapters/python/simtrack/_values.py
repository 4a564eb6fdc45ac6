"""Turns Python's values into C's. ctypes alone would wrap an integer round, and cut a text at its NUL."""

from __future__ import annotations

import ctypes
import numbers
import operator
import struct
from collections.abc import Mapping
from typing import SupportsIndex, Union

from ._library import Arg

Argument = Union[SupportsIndex, float, str]

_INT, _UINT, _HEX, _BOOL, _DOUBLE, _STRING = range(6)


class Hex(int):
    """An argument that is shown in hexadecimal, such as an address."""

    __slots__ = ()


def text(value: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected a str, not {value!r}")
    return value.replace("\0", "\N{SYMBOL FOR NULL}").encode("utf-8", "backslashreplace")


def optional_text(value: str | None) -> bytes | None:
    return None if value is None else text(value)


def natural(what: str, value: int) -> int:
    value = operator.index(value)
    if not 0 <= value < 2**64:
        raise ValueError(f"{what} is {value}; expected 0 to 2**64 - 1")
    return value


class Arguments:
    """An array of `simtrack_arg`, which owns the texts that it points to."""

    __slots__ = ("_texts", "array")

    def __init__(self, values: Mapping[str, Argument]) -> None:
        self._texts: list[ctypes.Array[ctypes.c_char]] = []
        typed = [Arg(text(name), *self._typed(name, value)) for name, value in values.items()]
        self.array = (Arg * len(typed))(*typed)

    def _typed(self, name: str, value: Argument) -> tuple[int, int]:
        if isinstance(value, str):
            self._texts.append(ctypes.create_string_buffer(text(value)))
            return _STRING, ctypes.addressof(self._texts[-1])
        if isinstance(value, bool):
            return _BOOL, value
        if hasattr(value, "__index__"):
            return self._integer(name, operator.index(value), isinstance(value, Hex))
        if isinstance(value, numbers.Real):
            return _DOUBLE, struct.unpack("Q", struct.pack("d", value))[0]
        raise TypeError(f"the argument {name} is {value!r}; expected a bool, int, float or str")

    def _integer(self, name: str, value: int, is_hex: bool) -> tuple[int, int]:
        if not is_hex and -(2**63) <= value < 2**63:
            return _INT, value % 2**64
        if 0 <= value < 2**64:
            return _HEX if is_hex else _UINT, value
        # As text it keeps all of its digits.
        return self._typed(name, hex(value) if is_hex else str(value))
