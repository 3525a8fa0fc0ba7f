"""Layers that hold layers or parameters in order."""

from __future__ import annotations

from collections.abc import Iterator

from _arrays.engine import Any

from .layers import Layer


class LayerList(Layer):
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def _members(self) -> dict[str, Any]:
        return self._sub_layers

    def _renumber(self, members: list[Any]) -> None:
        for key in list(self._members()):
            delattr(self, key)
        self.extend(members)

    def __len__(self) -> int:
        return len(self._members())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._members().values())

    def __getitem__(self, key: Any) -> Any:
        return self._members()[str(key)] if str(key) in self._members() else list(self)[key]

    def __setitem__(self, key: Any, member: Any) -> None:
        setattr(self, str(key % len(self) if isinstance(key, int) and key < 0 else key), member)

    def __delitem__(self, key: Any) -> None:
        members = list(self)
        del members[key]
        self._renumber(members)

    def insert(self, index: int, sublayer: Any) -> None:
        self._renumber([*self[:index], sublayer, *self[index:]])

    def append(self, sublayer: Any) -> LayerList:
        self[len(self)] = sublayer
        return self

    def extend(self, sublayers: Any) -> LayerList:
        for sublayer in sublayers:
            self.append(sublayer)
        return self


class ParameterList(LayerList):
    def __init__(self, parameters: Any = None) -> None:
        super().__init__(parameters)

    def _members(self) -> dict[str, Any]:
        return self._parameters


class Sequential(LayerList):
    """Of layers, or of pairs of a name and a layer."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        for at, layer in enumerate(layers):
            self.add_sublayer(*(layer if isinstance(layer, (list, tuple)) else (str(at), layer)))

    def __delitem__(self, key: Any) -> None:
        delattr(self, str(key))

    def forward(self, input: Any) -> Any:
        for layer in self._sub_layers.values():
            input = layer(input)
        return input
