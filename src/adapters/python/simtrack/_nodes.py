"""Entities, lanes and monitors, and what they begin. Each refers to the others, so they share a file."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Mapping
from typing import Any, Callable

from . import _library as c
from ._handles import Handle, Node, Scope
from ._run import Run
from ._time import Time
from ._values import Argument, Arguments, natural, optional_text, text


class Level(enum.IntEnum):
    ERROR = 1
    WARN = 2
    INFO = 3
    DEBUG = 4
    TRACE = 5


def _id_of(user: Handle, item: Object | Group | None, kind: type[Object | Group]) -> int:
    if item is None:
        return 0
    user._check(item, kind)
    return item._id


class Entity(Node):
    """A part of the model: a queue, a link, a core. It has an occupancy and children."""

    __slots__ = ("_path",)

    def __init__(self, run: Run, address: int) -> None:
        super().__init__(run, address)
        self._path: str = c.entity_path(self._pointer).decode()

    def __repr__(self) -> str:
        return f"<simtrack.Entity {self._path!r}>"

    def _target(self, other: Entity | None) -> ctypes.c_void_p | None:
        if other is None:
            return None
        self._check(other, Entity)
        return other._pointer

    # ---- Structure

    @property
    def path(self) -> str:
        return self._path

    def new_entity(self, name: str) -> Entity:
        return Entity(self._run, self._call(c.entity_new, text(name)))

    def new_lane(self, name: str) -> Lane:
        return Lane(self._run, self._call(c.lane_new, text(name)))

    def new_monitor(self, name: str, unit: str = "") -> Monitor:
        return Monitor(self._run, self._call(c.monitor_new, text(name), text(unit)))

    def at(self, path: str) -> Entity:
        """The entity at a `::` path below this one. It is made, with its ancestors, if need be."""
        return Entity(self._run, self._call(c.entity_at, text(path)))

    def lane_at(self, path: str) -> Lane:
        return Lane(self._run, self._call(c.lane_at, text(path)))

    def monitor_at(self, path: str, unit: str = "") -> Monitor:
        return Monitor(self._run, self._call(c.monitor_at, text(path), text(unit)))

    def find(self, path: str) -> Entity | None:
        """Finds by path or, from the root, by alternative name."""
        address = self._call(c.entity_find, text(path))
        return Entity(self._run, address) if address else None

    def alias(self, path: str) -> None:
        """Adds an alternative path, which filters search."""
        self._call(c.alias, text(path))

    def capacity(self, amount: int, unit: str = "objects") -> None:
        """`unit` is "objects" or "bytes". With "bytes" an object occupies its size."""
        self._call(c.capacity, natural("the capacity", amount), text(unit))

    def connect(self, to: Entity) -> None:
        self._call(c.connect, self._target(to))

    def destroy(self) -> None:
        """Ends what is open in it and below it. The same name, made again, continues it."""
        self._run.has_destroyed = True
        self._call_to_end(c.entity_destroy)

    def _or_root(self) -> Entity:
        """An object may outlive the entity that it was last in, and a destroyed entity takes no calls."""
        if not self._run.has_destroyed:
            return self
        root = Entity(self._run, c.root(self._run.pointer))
        return self if c.entity_find(root._pointer, text(self._path)) else root

    # ---- Objects

    def new_object(
        self,
        kind: str,
        /,
        bytes: int = 0,
        *,
        parent: Object | None = None,
        at: Time | None = None,
        **arguments: Argument,
    ) -> Object:
        """A packet, a request or an instruction. It has a `parent`, or starts `at` another time than now."""
        described = text(kind), natural("bytes", bytes)
        typed = Arguments(arguments) if arguments else None
        if at is None and parent is None:
            made = self._call(c.object_new, *described)
        elif at is None:
            made = self._call(c.object_new_child, *described, _id_of(self, parent, Object))
        elif parent is None:
            made = self._call(c.object_new_at, *described, self._run.ticks(at))
        else:
            raise ValueError("an object with a parent starts now, so it takes no at=")
        return Object(self, made, typed)

    def import_object(self, kind: str, /, bytes: int = 0, *, token: int) -> Object:
        """Continues an object that another process exported."""
        return Object(
            self,
            self._call(c.object_import, text(kind), natural("bytes", bytes), natural("the token", token)),
        )

    def new_group(self, name: str) -> Group:
        return Group(self._run, self._call(c.group_new, text(name)))

    # ---- Occupancy. With no object, these only count.

    def enter(self, object: Object | None = None, *, at: Time | None = None) -> Stay:
        """The object comes in, now or `at` another time. As a context manager, it exits with the block."""
        if at is None:
            self._call(c.enter, _id_of(self, object, Object))
        else:
            self._call(c.enter_at, _id_of(self, object, Object), self._run.ticks(at))
        if object is not None:
            object._place = self
        return Stay(self, object)

    def exit(self, object: Object | None = None, *, at: Time | None = None) -> None:
        if at is None:
            self._call_to_end(c.exit, _id_of(self, object, Object))
        else:
            self._call_to_end(c.exit_at, _id_of(self, object, Object), self._run.ticks(at))

    def move(self, object: Object) -> None:
        """The object exits the open stay that it entered last, if it has one, and enters this entity."""
        self._check(object, Object)
        self._call(c.move, object._id)
        object._place = self

    def stay(self, object: Object | None, begin: Time, end: Time) -> None:
        """An enter and its exit, each in the past or the future."""
        self._call(c.stay, _id_of(self, object, Object), self._run.ticks(begin), self._run.ticks(end))
        if object is not None:
            object._place = self

    def enter_amount(self, amount: int) -> None:
        self._call(c.enter_amount, natural("the amount", amount))

    def exit_amount(self, amount: int) -> None:
        self._call_to_end(c.exit_amount, natural("the amount", amount))

    def set_occupancy(self, amount: int) -> None:
        self._call(c.set_occupancy, natural("the occupancy", amount))

    # ---- Waiting. None stands for something that is no entity.

    def wait(self, *on: Entity | None, reason: str | None = None, starved: bool = False) -> Wait:
        """Begins a wait that any one of `on` would end. It is stalled, unless it has nothing to do."""
        targets = (ctypes.c_void_p * len(on))(*map(self._target, on))
        return Wait(self, self._call(c.wait_begin, bool(starved), targets, len(on), optional_text(reason)))

    def block(self, on: Entity | None = None, reason: str | None = None) -> None:
        """A stalled wait that needs no handle. It replaces the entity's earlier block."""
        self._call(c.block, self._target(on), optional_text(reason))

    def unblock(self) -> None:
        self._call_to_end(c.unblock)

    # ---- Messages

    def on(self, level: Level = Level.TRACE) -> bool:
        """Whether any backend takes this entity's events, or its messages of `level`."""
        return bool(c.entity_on(self._pointer, Level(level)))

    def log(self, level: Level, message: str) -> None:
        self._call(c.log, Level(level), text(message))

    def error(self, message: str) -> None:
        self.log(Level.ERROR, message)

    def warn(self, message: str) -> None:
        self.log(Level.WARN, message)

    def info(self, message: str) -> None:
        self.log(Level.INFO, message)

    def debug(self, message: str) -> None:
        self.log(Level.DEBUG, message)

    def trace(self, message: str) -> None:
        self.log(Level.TRACE, message)


class Object(Scope):
    """Its stays make its journey. It ends in the entity that it entered last, or else in its creator.

    As a context manager it ends with the block, and is dropped if an exception leaves that.
    """

    __slots__ = ("_id", "_place")

    def __init__(self, creator: Entity, handle: int, arguments: Arguments | None = None) -> None:
        self._run, self._has_ended = creator._run, False
        self._place, self._id = creator, handle
        if arguments is not None:
            self._set(arguments)

    def _set(self, arguments: Arguments) -> None:
        for argument in arguments.array:
            self._place._or_root()._call(c.object_arg, self._id, argument)

    def set(self, /, **arguments: Argument) -> None:
        """Sets arguments, replacing those of the same names."""
        self._set(Arguments(arguments))

    def _finish(self, function: Callable[..., Any], entity: Entity | None) -> Any:
        if entity is not None:
            self._check(entity, Entity)
        return self._end_through(entity or self._place._or_root(), function, self._id)

    def end(self, entity: Entity | None = None) -> None:
        """Ends it, after any stay that is scheduled for it. It exits whatever it is still inside."""
        self._finish(c.object_end, entity)

    def drop(self, entity: Entity | None = None) -> None:
        """Ends it as dropped, which keeps it out of latency figures."""
        self._finish(c.object_drop, entity)

    def export(self, entity: Entity | None = None) -> int:
        """Ends it in this process, and returns the token for `Entity.import_object`."""
        return int(self._finish(c.object_export, entity))

    def _end_by(self, exception: BaseException) -> None:
        self.drop()


class Stay(Scope):
    """An enter. `end` makes its exit, unless the object's end has."""

    __slots__ = ("_entity", "_object")

    def __init__(self, entity: Entity, object: Object | None) -> None:
        self._run, self._has_ended = entity._run, False
        self._entity, self._object = entity, object

    def end(self) -> None:
        if self._object is None or not self._object._has_ended:
            self._end_through(self._entity, c.exit, _id_of(self, self._object, Object))


class Wait(Scope):
    """An entity's wait, from `Entity.wait` until `end`."""

    __slots__ = ("_entity", "_id")

    def __init__(self, entity: Entity, handle: int) -> None:
        self._run, self._has_ended = entity._run, False
        self._entity, self._id = entity, handle

    def end(self) -> None:
        self._end_through(self._entity, c.wait_end, self._id)


class Group(Handle):
    """A tag for related activities on any lanes."""

    __slots__ = ("_id",)

    def __init__(self, run: Run, handle: int) -> None:
        self._run, self._id = run, handle


class Lane(Node):
    """What an entity is doing. Activities may overlap, and end in any order."""

    __slots__ = ()

    def _call_with(
        self,
        function: Callable[..., Any],
        leading: tuple[object, ...],
        object: Object | None,
        group: Group | None,
        arguments: Mapping[str, Argument],
    ) -> Any:
        if object is None and group is None and not arguments:
            return self._call(function, *leading, None)
        typed = Arguments(arguments)
        details = c.Details(
            _id_of(self, group, Group), _id_of(self, object, Object), typed.array, len(arguments)
        )
        return self._call(function, *leading, details)

    def begin(
        self, name: str, /, *, object: Object | None = None, group: Group | None = None, **arguments: Argument
    ) -> Activity:
        return Activity(self, self._call_with(c.begin_with, (text(name),), object, group, arguments))

    def span(
        self,
        name: str,
        begin: Time,
        end: Time,
        /,
        *,
        object: Object | None = None,
        group: Group | None = None,
        **arguments: Argument,
    ) -> None:
        """A whole activity, in the past or the future."""
        leading = text(name), self._run.ticks(begin), self._run.ticks(end)
        self._call_with(c.span_with, leading, object, group, arguments)

    def instant(
        self, name: str, /, *, object: Object | None = None, group: Group | None = None, **arguments: Argument
    ) -> None:
        self._call_with(c.instant_with, (text(name),), object, group, arguments)

    def state(self, name: str | None) -> None:
        """Ends the lane's previous state and begins this one. None is no state."""
        (self._call_to_end if name is None else self._call)(c.state, optional_text(name))

    def on(self) -> bool:
        return bool(c.lane_on(self._pointer))

    def destroy(self) -> None:
        self._call_to_end(c.lane_destroy)


class Activity(Scope):
    """As a context manager it ends with the block. An exception's type becomes its argument `exception`."""

    __slots__ = ("_id", "_lane")

    def __init__(self, lane: Lane, handle: int) -> None:
        self._run, self._has_ended = lane._run, False
        self._lane, self._id = lane, handle

    def end(self, /, **arguments: Argument) -> None:
        """Ends it, with arguments that were not known when it began."""
        typed = Arguments(arguments) if arguments else None
        self._end_through(self._lane, c.end_with, self._id, typed and typed.array, len(arguments))

    def _end_by(self, exception: BaseException) -> None:
        self.end(exception=type(exception).__name__)


class Monitor(Node):
    """A number over time."""

    __slots__ = ()

    def value(self, number: float) -> None:
        self._call(c.value, float(number))

    def add(self, amount: float = 1) -> None:
        """Adds to the last value, which starts at 0."""
        self._call(c.add, float(amount))

    def sample(self, number: float) -> None:
        """One observation, such as a packet's hop count. It is not weighted by time."""
        self._call(c.sample, float(number))

    def on(self) -> bool:
        return bool(c.monitor_on(self._pointer))

    def destroy(self) -> None:
        self._call_to_end(c.monitor_destroy)
