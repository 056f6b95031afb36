"""Drive the Flatsat spacecraft emulator, or run a model in lock step with it."""

from .craft import Craft, Log, Samples, join, start
from .errors import Disconnected, Finding, FlatsatError
from .node import Exchange, Listener, Node
from .signals import Signal, Tick, Value
from .validation import Report, Shortfall, Violation, validate

__all__ = [
    "Craft",
    "Disconnected",
    "Exchange",
    "Finding",
    "FlatsatError",
    "Listener",
    "Log",
    "Node",
    "Report",
    "Samples",
    "Shortfall",
    "Signal",
    "Tick",
    "Value",
    "Violation",
    "join",
    "start",
    "validate",
]
