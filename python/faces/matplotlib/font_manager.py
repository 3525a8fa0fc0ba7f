"""A font's family, size, weight and style, kept together."""

from typing import Any

from _gradbook_unsupported import Subset, missing_from, reject

__getattr__ = missing_from(__name__)


class FontProperties(Subset):
    def __init__(
        self, family: Any = None, style: Any = None, *, weight: Any = None, size: Any = None, **others: Any
    ) -> None:
        reject("FontProperties", others)
        given = {"fontfamily": family, "fontstyle": style, "fontweight": weight, "fontsize": size}
        self._settings = {name: value for name, value in given.items() if value is not None}

    def __getattr__(self, name: str) -> Any:
        if name in ("set_family", "set_style", "set_weight", "set_size"):
            return lambda value: self._settings.update({f"font{name[4:]}": value})
        return super().__getattr__(name)


def font_settings(font: Any) -> dict[str, Any]:
    """A text's properties, from a FontProperties, a dict of its arguments, or a family's name."""
    if not isinstance(font, FontProperties):
        font = FontProperties(**font) if isinstance(font, dict) else FontProperties(font)
    return font._settings
