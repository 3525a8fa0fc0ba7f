"""The parts of `time` that RustPython lacks or aborts in on wasm."""

import sys
import time

import _gradbook_system

# A worker cannot tell CPU time from elapsed time.
STEADY_CLOCKS = ("monotonic", "perf_counter", "process_time", "thread_time")

format_without_zone = time.strftime


def time_ns() -> int:
    return round(time.time() * 1e3) * 1_000_000


def monotonic_ns() -> int:
    return round(_gradbook_system.monotonic() * 1e9)


def get_clock_info(name: str, /) -> object:
    namespace: type = type(sys.implementation)
    if name == "time":
        return namespace(implementation="Date.now()", monotonic=False, adjustable=True, resolution=1e-3)
    if name in STEADY_CLOCKS:
        return namespace(implementation="performance.now()", monotonic=True, adjustable=False, resolution=1e-4)
    raise ValueError("unknown clock")


def strftime(format: str, moment: "time.struct_time | None" = None, /) -> str:
    """RustPython's knows no zone, and gives back a format that asks for one unchanged."""
    moment = time.localtime() if moment is None else moment
    if "%z" in format or "%Z" in format:
        offset = getattr(moment, "tm_gmtoff", None)
        offset = -time.timezone if offset is None else offset
        number, name = format_offset(offset, ""), zone_name(offset)
        format = "%%".join(part.replace("%z", number).replace("%Z", name) for part in format.split("%%"))
    return format_without_zone(format, moment)


def install() -> None:
    names = vars(time)
    for clock in STEADY_CLOCKS:
        names[clock], names[f"{clock}_ns"] = _gradbook_system.monotonic, monotonic_ns
    names.update(time_ns=time_ns, get_clock_info=get_clock_info, strftime=staticmethod(strftime))

    # Half a year apart, so one of the two is in summer time if the zone has it.
    now = time.time()
    standard, summer = sorted(time.localtime(now + days * 86400).tm_gmtoff for days in (0, 182))
    names.update(timezone=-standard, altzone=-summer, daylight=int(standard != summer))
    names.update(tzname=(zone_name(standard), zone_name(summer)))


def zone_name(offset: int) -> str:
    return f"UTC{format_offset(offset, ':')}" if offset else "UTC"


def format_offset(offset: int, separator: str) -> str:
    hours, minutes = divmod(abs(offset) // 60, 60)
    return f"{'-' if offset < 0 else '+'}{hours:02}{separator}{minutes:02}"
