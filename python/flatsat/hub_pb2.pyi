from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ToHub(_message.Message):
    __slots__ = ("hello", "tock", "request", "bye")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    TOCK_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    BYE_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    tock: Tock
    request: Request
    bye: Bye
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., tock: _Optional[_Union[Tock, _Mapping]] = ..., request: _Optional[_Union[Request, _Mapping]] = ..., bye: _Optional[_Union[Bye, _Mapping]] = ...) -> None: ...

class FromHub(_message.Message):
    __slots__ = ("welcome", "tick", "exchange", "reply", "bye")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    EXCHANGE_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    BYE_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    tick: Tick
    exchange: Exchange
    reply: Reply
    bye: Bye
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., tick: _Optional[_Union[Tick, _Mapping]] = ..., exchange: _Optional[_Union[Exchange, _Mapping]] = ..., reply: _Optional[_Union[Reply, _Mapping]] = ..., bye: _Optional[_Union[Bye, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("version", "role", "name", "publishes", "wants", "resumes", "hears")
    class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        NODE: _ClassVar[Hello.Role]
        LISTENER: _ClassVar[Hello.Role]
        CONTROLLER: _ClassVar[Hello.Role]
    NODE: Hello.Role
    LISTENER: Hello.Role
    CONTROLLER: Hello.Role
    VERSION_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PUBLISHES_FIELD_NUMBER: _ClassVar[int]
    WANTS_FIELD_NUMBER: _ClassVar[int]
    RESUMES_FIELD_NUMBER: _ClassVar[int]
    HEARS_FIELD_NUMBER: _ClassVar[int]
    version: int
    role: Hello.Role
    name: str
    publishes: _containers.RepeatedCompositeFieldContainer[Signal]
    wants: _containers.RepeatedCompositeFieldContainer[Signal]
    resumes: bool
    hears: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, version: _Optional[int] = ..., role: _Optional[_Union[Hello.Role, str]] = ..., name: _Optional[str] = ..., publishes: _Optional[_Iterable[_Union[Signal, _Mapping]]] = ..., wants: _Optional[_Iterable[_Union[Signal, _Mapping]]] = ..., resumes: _Optional[bool] = ..., hears: _Optional[_Iterable[str]] = ...) -> None: ...

class Signal(_message.Message):
    __slots__ = ("name", "type", "unit", "size")
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        REAL: _ClassVar[Signal.Type]
        VECTOR: _ClassVar[Signal.Type]
        LINE: _ClassVar[Signal.Type]
        WORD: _ClassVar[Signal.Type]
        PULSE: _ClassVar[Signal.Type]
        BYTES: _ClassVar[Signal.Type]
    REAL: Signal.Type
    VECTOR: Signal.Type
    LINE: Signal.Type
    WORD: Signal.Type
    PULSE: Signal.Type
    BYTES: Signal.Type
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: Signal.Type
    unit: str
    size: int
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[Signal.Type, str]] = ..., unit: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("version",)
    VERSION_FIELD_NUMBER: _ClassVar[int]
    version: str
    def __init__(self, version: _Optional[str] = ...) -> None: ...

class Bye(_message.Message):
    __slots__ = ("reason", "dropped")
    REASON_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    reason: str
    dropped: bool
    def __init__(self, reason: _Optional[str] = ..., dropped: _Optional[bool] = ...) -> None: ...

class Reals(_message.Message):
    __slots__ = ("items",)
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, items: _Optional[_Iterable[float]] = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ("name", "time", "real", "vector", "word", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    REAL_FIELD_NUMBER: _ClassVar[int]
    VECTOR_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    time: int
    real: float
    vector: Reals
    word: int
    data: bytes
    def __init__(self, name: _Optional[str] = ..., time: _Optional[int] = ..., real: _Optional[float] = ..., vector: _Optional[_Union[Reals, _Mapping]] = ..., word: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class Tick(_message.Message):
    __slots__ = ("number", "start", "end", "held", "changes")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    number: int
    start: int
    end: int
    held: _containers.RepeatedCompositeFieldContainer[Value]
    changes: _containers.RepeatedCompositeFieldContainer[Value]
    def __init__(self, number: _Optional[int] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., held: _Optional[_Iterable[_Union[Value, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[Value, _Mapping]]] = ...) -> None: ...

class Tock(_message.Message):
    __slots__ = ("number", "values")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    number: int
    values: _containers.RepeatedCompositeFieldContainer[Value]
    def __init__(self, number: _Optional[int] = ..., values: _Optional[_Iterable[_Union[Value, _Mapping]]] = ...) -> None: ...

class Exchange(_message.Message):
    __slots__ = ("node", "tick", "tock", "missed")
    NODE_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TOCK_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    node: str
    tick: Tick
    tock: Tock
    missed: int
    def __init__(self, node: _Optional[str] = ..., tick: _Optional[_Union[Tick, _Mapping]] = ..., tock: _Optional[_Union[Tock, _Mapping]] = ..., missed: _Optional[int] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ("id", "evaluate", "call", "start_log", "read_log", "end_log", "quit")
    ID_FIELD_NUMBER: _ClassVar[int]
    EVALUATE_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    START_LOG_FIELD_NUMBER: _ClassVar[int]
    READ_LOG_FIELD_NUMBER: _ClassVar[int]
    END_LOG_FIELD_NUMBER: _ClassVar[int]
    QUIT_FIELD_NUMBER: _ClassVar[int]
    id: int
    evaluate: str
    call: Call
    start_log: StartLog
    read_log: int
    end_log: int
    quit: bool
    def __init__(self, id: _Optional[int] = ..., evaluate: _Optional[str] = ..., call: _Optional[_Union[Call, _Mapping]] = ..., start_log: _Optional[_Union[StartLog, _Mapping]] = ..., read_log: _Optional[int] = ..., end_log: _Optional[int] = ..., quit: _Optional[bool] = ...) -> None: ...

class Call(_message.Message):
    __slots__ = ("function", "arguments")
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    function: str
    arguments: str
    def __init__(self, function: _Optional[str] = ..., arguments: _Optional[str] = ...) -> None: ...

class StartLog(_message.Message):
    __slots__ = ("paths", "period")
    PATHS_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    paths: _containers.RepeatedScalarFieldContainer[str]
    period: str
    def __init__(self, paths: _Optional[_Iterable[str]] = ..., period: _Optional[str] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("id", "json", "error", "finding", "printed", "notices", "columns")
    ID_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    FINDING_FIELD_NUMBER: _ClassVar[int]
    PRINTED_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    id: int
    json: str
    error: str
    finding: bool
    printed: _containers.RepeatedScalarFieldContainer[str]
    notices: _containers.RepeatedScalarFieldContainer[str]
    columns: _containers.RepeatedCompositeFieldContainer[Column]
    def __init__(self, id: _Optional[int] = ..., json: _Optional[str] = ..., error: _Optional[str] = ..., finding: _Optional[bool] = ..., printed: _Optional[_Iterable[str]] = ..., notices: _Optional[_Iterable[str]] = ..., columns: _Optional[_Iterable[_Union[Column, _Mapping]]] = ...) -> None: ...

class Column(_message.Message):
    __slots__ = ("path", "unit", "real", "length", "data")
    PATH_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    REAL_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    path: str
    unit: str
    real: bool
    length: int
    data: bytes
    def __init__(self, path: _Optional[str] = ..., unit: _Optional[str] = ..., real: _Optional[bool] = ..., length: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...
