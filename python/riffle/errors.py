"""The libraries' statuses, as exceptions."""


class Error(Exception):
    """A call failed. The text is the library's own."""


class ArgumentError(Error, ValueError):
    """The request makes no sense."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class NoDeviceError(Error):
    """There is no driver, or no device that matches."""


class BuildError(Error):
    """Device code does not compile. The text holds the compiler's log."""


class UnsupportedError(Error):
    """The request is sound, but the backend cannot meet it."""


class DeviceError(Error):
    """The driver reported a fault."""


class LoadError(Error, ImportError):
    """A library or a backend could not be opened."""


class DivergedError(Error):
    """A case's state is lost, or its iteration has stalled. Setting its fields lets it go on."""


class OutputError(Error):
    """A result could not be made or written."""


class RiffleWarning(UserWarning):
    """Something went amiss without making a call fail."""
