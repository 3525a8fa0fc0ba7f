"""matplotlib as notebooks use it. Figures are laid out and drawn in Rust."""

from _gradbook_unsupported import choice, missing_from
from cycler import cycler

from ._colormaps import colormaps
from ._rc import rc, rc_context, rcdefaults, rcParams, rcParamsDefault

__version__ = "3.10.0"
__all__ = ["colormaps", "cycler", "get_backend", "rc", "rcParams", "rcParamsDefault", "rc_context", "rcdefaults", "use"]

_SUBMODULES = """artist axes axis cm collections colorbar colors container contour dates figure font_manager gridspec
    image legend lines markers patches path pyplot quiver spines style text ticker transforms"""
__getattr__ = missing_from(__name__, {name: name for name in _SUBMODULES.split()})


def use(backend: str, force: bool = True) -> None:
    """Accept a back end that opens no window. All of them draw alike."""
    choice("backend", backend.lower(), ("agg", "svg", "inline", "module://matplotlib_inline.backend_inline"))
    rcParams["backend"] = backend


def get_backend() -> str:
    return rcParams["backend"]
