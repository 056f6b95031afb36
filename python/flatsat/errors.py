"""What can go wrong."""


class FlatsatError(Exception):
    """Flatsat could not do what was asked."""


class Finding(FlatsatError):
    """Something is wrong with the spacecraft, such as a failed assertion."""


class Disconnected(FlatsatError):
    """The hub, which is Flatsat's server, is not there, has gone, or has dropped this program."""
