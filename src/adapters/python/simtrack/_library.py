"""The functions and structs of <simtrack.h>, less their prefix."""

from __future__ import annotations

import ctypes
import os
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, Callable

from ._errors import Error

# `make` puts a link to the library beside this file. PyDLL keeps the interpreter's lock during a call, which
# gives the library the one thread at a time that it needs.
try:
    _shared = ctypes.PyDLL(os.path.join(os.path.dirname(__file__), "libsimtrack.so.0"))
except OSError as problem:
    raise ImportError(f"simtrack's library does not load; `make install` links it: {problem}") from None


class Arg(ctypes.Structure):
    """`bits` stands for the union, since ctypes cannot pass one by value."""

    _fields_ = (("name", c_char_p), ("type", c_int), ("bits", c_uint64))


class Details(ctypes.Structure):
    _fields_ = (("group", c_uint64), ("object", c_uint64), ("args", ctypes.POINTER(Arg)), ("count", c_size_t))


def _bind(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function = _shared["simtrack_" + name]
    function.restype = result
    function.argtypes = parameters
    return function


version = _bind("version", c_char_p)
error_message = _bind("error_message", c_char_p, c_void_p)
error_free = _bind("error_free", None, c_void_p)
options_new = _bind("options_new", c_void_p)
options_free = _bind("options_free", None, c_void_p)
options_add = _bind("options_add", None, c_void_p, c_char_p)
options_take_args = _bind("options_take_args", None, c_void_p, c_void_p, c_void_p, c_char_p)
options_ignore_environment = _bind("options_ignore_environment", None, c_void_p)
open_with = _bind("open_with", c_void_p, c_void_p, c_void_p)
flush = _bind("flush", c_bool, c_void_p, c_void_p)
close = _bind("close", c_bool, c_void_p, c_void_p)
dump = _bind("dump", c_bool, c_void_p, c_void_p)
filter = _bind("filter", c_bool, c_void_p, c_char_p, c_char_p, c_void_p)
metadata = _bind("metadata", None, c_void_p, c_char_p, c_char_p)
pause = _bind("pause", None, c_void_p)
resume = _bind("resume", None, c_void_p)
set_time = _bind("set_time", None, c_void_p, c_uint64)
clock_new = _bind("clock_new", c_void_p, c_void_p, c_char_p)
clock_ticks = _bind("clock_ticks", c_uint64, c_void_p, c_uint64)

root = _bind("root", c_void_p, c_void_p)
entity_new = _bind("entity_new", c_void_p, c_void_p, c_char_p)
lane_new = _bind("lane_new", c_void_p, c_void_p, c_char_p)
monitor_new = _bind("monitor_new", c_void_p, c_void_p, c_char_p, c_char_p)
entity_at = _bind("entity_at", c_void_p, c_void_p, c_char_p)
lane_at = _bind("lane_at", c_void_p, c_void_p, c_char_p)
monitor_at = _bind("monitor_at", c_void_p, c_void_p, c_char_p, c_char_p)
entity_find = _bind("entity_find", c_void_p, c_void_p, c_char_p)
entity_destroy = _bind("entity_destroy", None, c_void_p)
lane_destroy = _bind("lane_destroy", None, c_void_p)
monitor_destroy = _bind("monitor_destroy", None, c_void_p)
entity_path = _bind("entity_path", c_char_p, c_void_p)
entity_on = _bind("entity_on", c_bool, c_void_p, c_int)
lane_on = _bind("lane_on", c_bool, c_void_p)
monitor_on = _bind("monitor_on", c_bool, c_void_p)
alias = _bind("alias", None, c_void_p, c_char_p)
capacity = _bind("capacity", None, c_void_p, c_uint64, c_char_p)
connect = _bind("connect", None, c_void_p, c_void_p)
log = _bind("log", None, c_void_p, c_int, c_char_p)

object_new = _bind("object_new", c_uint64, c_void_p, c_char_p, c_uint64)
object_new_child = _bind("object_new_child", c_uint64, c_void_p, c_char_p, c_uint64, c_uint64)
object_new_at = _bind("object_new_at", c_uint64, c_void_p, c_char_p, c_uint64, c_uint64)
object_import = _bind("object_import", c_uint64, c_void_p, c_char_p, c_uint64, c_uint64)
object_arg = _bind("object_arg", None, c_void_p, c_uint64, Arg)
object_end = _bind("object_end", None, c_void_p, c_uint64)
object_drop = _bind("object_drop", None, c_void_p, c_uint64)
object_export = _bind("object_export", c_uint64, c_void_p, c_uint64)

enter = _bind("enter", None, c_void_p, c_uint64)
exit = _bind("exit", None, c_void_p, c_uint64)
move = _bind("move", None, c_void_p, c_uint64)
enter_amount = _bind("enter_amount", None, c_void_p, c_uint64)
exit_amount = _bind("exit_amount", None, c_void_p, c_uint64)
set_occupancy = _bind("set_occupancy", None, c_void_p, c_uint64)
enter_at = _bind("enter_at", None, c_void_p, c_uint64, c_uint64)
exit_at = _bind("exit_at", None, c_void_p, c_uint64, c_uint64)
stay = _bind("stay", None, c_void_p, c_uint64, c_uint64, c_uint64)
wait_begin = _bind("wait_begin", c_uint64, c_void_p, c_int, c_void_p, c_size_t, c_char_p)
wait_end = _bind("wait_end", None, c_void_p, c_uint64)
block = _bind("block", None, c_void_p, c_void_p, c_char_p)
unblock = _bind("unblock", None, c_void_p)

group_new = _bind("group_new", c_uint64, c_void_p, c_char_p)
begin_with = _bind("begin_with", c_uint64, c_void_p, c_char_p, ctypes.POINTER(Details))
end_with = _bind("end_with", None, c_void_p, c_uint64, c_void_p, c_size_t)
span_with = _bind("span_with", None, c_void_p, c_char_p, c_uint64, c_uint64, ctypes.POINTER(Details))
instant_with = _bind("instant_with", None, c_void_p, c_char_p, ctypes.POINTER(Details))
state = _bind("state", None, c_void_p, c_char_p)
value = _bind("value", None, c_void_p, c_double)
add = _bind("add", None, c_void_p, c_double)
sample = _bind("sample", None, c_void_p, c_double)


def checked(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function whose last parameter is a `simtrack_error **`, and raises that error."""
    error = c_void_p()
    result = function(*arguments, ctypes.byref(error))
    if error:
        message = os.fsdecode(error_message(error))
        error_free(error)
        raise Error(message)
    return result
