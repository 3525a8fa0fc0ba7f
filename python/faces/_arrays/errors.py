"""The exceptions that the engine raises."""


class MXNetError(RuntimeError):
    """An operation on arrays failed."""

    __module__ = "mxnet.base"


def both(builtin: type[Exception]) -> type[Exception]:
    """NumPy raises built-in errors where MXNet raises its own, and programs catch either."""
    return type(builtin.__name__, (builtin, MXNetError), {"__module__": "builtins"})


class LinAlgError(ValueError, MXNetError):
    """A matrix that a decomposition cannot take."""

    __module__ = "numpy.linalg"


class AxisError(ValueError, IndexError, MXNetError):
    """An axis that the array does not have."""

    __module__ = "numpy.exceptions"


ENGINE_ERRORS = [both(ValueError), both(TypeError), both(IndexError), MXNetError, LinAlgError]
BadValue = ENGINE_ERRORS[0]
