"""Colour maps as attributes. `cm.gray` is the name 'gray', which is all that `cmap` takes."""

import _gradbook_figures


def __getattr__(name: str) -> str:
    try:
        _gradbook_figures.check_colormap(name)
    except ValueError as error:
        raise AttributeError(f"{__name__}.{name}: {error}") from None
    return name
