"""Turns the arguments of a call into a new node."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet.attribute import AttrScope
from mxnet.base import MXNetError
from mxnet.name import NameManager
from mxnet.symbol._graph import Entry, Node, is_annotation, stored_key
from mxnet.symbol._signatures import Signature, signature_of
from mxnet.symbol._text import decode, encode

# How the variables start that an operator makes for itself, where their names do not tell an initializer.
_FIRST_VALUES = {
    ("BatchNorm", "moving_mean"): '["zero", {}]',
    ("BatchNorm", "moving_var"): '["one", {}]',
    ("LeakyReLU", "gamma"): '["Constant", {"value": 0.25}]',
    ("UpSampling", "weight"): '["bilinear", {}]',
}


def is_symbol(value: Any) -> bool:
    return hasattr(type(value), "_only_entry")


def scoped_attributes(attr: dict[str, str] | None) -> dict[str, str]:
    """Those given, on top of those of the scope."""
    return {stored_key(key): str(value) for key, value in AttrScope.current.get(attr).items()}


def _sorted_arguments(operator: Signature, args: Any, kwargs: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The symbols that were given by position, and all else by name."""
    if operator.is_variadic:
        return list(args), kwargs
    # Symbols fill the inputs that the options ask for, and other values fill parameters.
    count = next((at for at, value in enumerate(args) if not (is_symbol(value) or value is None)), len(args))
    count = min(count, len(operator.inputs))
    first = max(count, len(operator.inputs)) if count < len(args) and count else count
    names = operator.positional[first if len(args) - count <= len(operator.positional) - first else count :]
    if len(args) - count > len(names) or kwargs.keys() & set(names[: len(args) - count]):
        raise TypeError(f"{operator.name}: there are too many arguments, or one is given twice")
    return list(args[:count]), kwargs | dict(zip(names, args[count:], strict=False))


def compose(op: str, args: Any, kwargs: dict[str, Any], hint: str | None = None) -> list[Entry]:
    """The outputs of an operator. An input that is not given becomes a variable, named after the node."""
    operator = signature_of(op)
    name, attr = kwargs.pop("name", None), kwargs.pop("attr", None)
    if kwargs.pop("out", None) is not None:
        raise TypeError(f"{operator.name}: a symbol cannot be written to, so there is no out")
    listed, keywords = _sorted_arguments(operator, args, kwargs)
    named = {key: value for key, value in keywords.items() if is_symbol(value)}
    for key, value in [*enumerate(listed), *((key, keywords.get(key)) for key in operator.inputs)]:
        if value is not None and not is_symbol(value):
            raise TypeError(f"{operator.name}: input {key} must be a Symbol, not {type(value).__name__}")
    attrs = scoped_attributes(attr) | {
        stored_key(key): encode(key, value)
        for key, value in keywords.items()
        if key not in named and (value is not None or key in operator.required)
    }
    operator = operator.settled(attrs)
    name = NameManager.current.get(name, hint or op.rpartition(".")[2].lower())
    roles = operator.input_names({key: decode(text) for key, text in attrs.items()})
    if operator.is_variadic and not roles:
        inputs = [each._only_entry() for each in (*listed, *named.values())]
    else:
        inputs = _inputs(operator, name, roles, listed, named, attrs)
    if operator.is_variadic and operator.takes("num_args"):
        attrs.setdefault("num_args", str(len(inputs)))
    return Node(operator, name, attrs, inputs).entries()


def _inputs(
    operator: Signature, name: str, roles: list[str], listed: list[Any], named: dict[str, Any], attrs: dict[str, str]
) -> list[Entry]:
    # With a None in the list, positions are those of the signature; without, of the inputs that are in use.
    places = operator.inputs if len(listed) > len(roles) else roles
    given = {role: value for role, value in zip(places, listed, strict=False) if value is not None}
    if extra := [*(given.keys() & named.keys()), *((given | named).keys() - set(roles)), *listed[len(places) :]]:
        raise MXNetError(f"{operator.name} {name!r} takes the inputs {roles} once each, and cannot take {extra[0]!r}")
    given |= named
    inherited = {key: text for key, text in attrs.items() if is_annotation(key)}

    def variable(role: str) -> Entry:
        start = _FIRST_VALUES.get((operator.name, role))
        return Node(None, f"{name}_{role}", ({"__init__": start} if start else {}) | inherited, []), 0

    return [given[role]._only_entry() if role in given else variable(role) for role in roles]


def node(op: str, first: Any, *args: Any, **options: Any) -> Any:
    """An operator whose result is the same kind of symbol as its first input."""
    return type(first)(compose(op, (first, *args), options))
