"""Error numbers and their exceptions, which RustPython leaves out on wasm. The numbers are Linux's."""

import errno

ERRORS: dict[str, tuple[int, type[OSError], str]] = {
    "EPERM": (1, PermissionError, "Operation not permitted"),
    "ENOENT": (2, FileNotFoundError, "No such file or directory"),
    "ESRCH": (3, ProcessLookupError, "No such process"),
    "EINTR": (4, InterruptedError, "Interrupted system call"),
    "EIO": (5, OSError, "Input/output error"),
    "EBADF": (9, OSError, "Bad file descriptor"),
    "ECHILD": (10, ChildProcessError, "No child processes"),
    "EWOULDBLOCK": (11, BlockingIOError, "Resource temporarily unavailable"),
    "EAGAIN": (11, BlockingIOError, "Resource temporarily unavailable"),
    "ENOMEM": (12, OSError, "Cannot allocate memory"),
    "EACCES": (13, PermissionError, "Permission denied"),
    "EBUSY": (16, OSError, "Device or resource busy"),
    "EEXIST": (17, FileExistsError, "File exists"),
    "EXDEV": (18, OSError, "Invalid cross-device link"),
    "ENOTDIR": (20, NotADirectoryError, "Not a directory"),
    "EISDIR": (21, IsADirectoryError, "Is a directory"),
    "EINVAL": (22, OSError, "Invalid argument"),
    "EMFILE": (24, OSError, "Too many open files"),
    "ENOTTY": (25, OSError, "Inappropriate ioctl for device"),
    "ENOSPC": (28, OSError, "No space left on device"),
    "ESPIPE": (29, OSError, "Illegal seek"),
    "EROFS": (30, OSError, "Read-only file system"),
    "EPIPE": (32, BrokenPipeError, "Broken pipe"),
    "EDOM": (33, OSError, "Numerical argument out of domain"),
    "ERANGE": (34, OSError, "Numerical result out of range"),
    "ENAMETOOLONG": (36, OSError, "File name too long"),
    "ENOSYS": (38, OSError, "Function not implemented"),
    "ENOTEMPTY": (39, OSError, "Directory not empty"),
    "ELOOP": (40, OSError, "Too many levels of symbolic links"),
    "ENODATA": (61, OSError, "No data available"),
    "EOPNOTSUPP": (95, OSError, "Operation not supported"),
    "ENOTSUP": (95, OSError, "Operation not supported"),
    "ECONNRESET": (104, ConnectionResetError, "Connection reset by peer"),
    "ETIMEDOUT": (110, TimeoutError, "Connection timed out"),
    "ECONNREFUSED": (111, ConnectionRefusedError, "Connection refused"),
}


def failure(name: str, path: object = None) -> OSError:
    number, kind, message = ERRORS[name]
    return kind(number, message) if path is None else kind(number, message, path)


def strerror(code: int, /) -> str:
    return next((message for number, _, message in ERRORS.values() if number == code), f"Unknown error {code}")


def install() -> None:
    numbers = {name: number for name, (number, _, _) in ERRORS.items()}
    vars(errno).update(numbers, errorcode={number: name for name, number in numbers.items()})
