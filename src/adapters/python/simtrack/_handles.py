"""What nodes, objects and the like have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Callable, TypeVar

from ._errors import Error, TimeError
from ._run import Run

_Scope = TypeVar("_Scope", bound="Scope")

# These stop a process where it stands. The collector throws GeneratorExit into one that can never wake, and
# to end its wait then would hide a deadlock.
_STOPS = (GeneratorExit, KeyboardInterrupt, SystemExit, TimeError)


class Handle:
    __slots__ = ("_run",)
    _run: Run

    def _check(self, other: object, kind: type[Handle]) -> None:
        """The library would take another tracker's handle for one of its own."""
        if not isinstance(other, kind):
            raise TypeError(f"expected a simtrack.{kind.__name__}, not {other!r}")
        if other._run is not self._run:
            raise Error(f"this {kind.__name__} belongs to another tracker")


class Scope(Handle, ABC):
    """Something that has begun. It ends with its `with` block, unless it has ended by then."""

    __slots__ = ("_has_ended",)
    _has_ended: bool

    @abstractmethod
    def end(self) -> None: ...

    def _end_by(self, exception: BaseException) -> None:
        self.end()

    def _end_through(self, node: Node, function: Callable[..., Any], *arguments: object) -> Any:
        result = node._call_to_end(function, *arguments)
        self._has_ended = True
        return result

    def __enter__(self: _Scope) -> _Scope:
        return self

    def __exit__(self, kind: object, exception: BaseException | None, traceback: object) -> None:
        if self._has_ended or isinstance(exception, _STOPS):
            return
        if exception is None:
            self.end()
        else:
            self._end_by(exception)


class Node(Handle):
    __slots__ = ("_pointer",)

    def __init__(self, run: Run, address: int) -> None:
        self._run = run
        self._pointer = run.adopt(address)

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        self._run.catch_up()
        return function(self._pointer, *arguments)

    def _call_to_end(self, function: Callable[..., Any], *arguments: object) -> Any:
        """For a call that only ends something. Clean-up code may make those after the close."""
        if self._run.is_open:
            self._run.catch_up()
        return function(self._pointer, *arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._pointer is other._pointer

    def __hash__(self) -> int:
        return id(self._pointer)
