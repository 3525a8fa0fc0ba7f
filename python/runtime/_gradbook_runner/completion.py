"""Offers what could be typed at the cursor."""

from __future__ import annotations

import builtins
import keyword
import os
import re
import sys
from collections.abc import Iterable
from typing import Any

from .inspection import signature_of
from .magics import NAMES as MAGIC_NAMES
from .names import MISSING, NAME, enclosing_call, path_ending, resolve, user_names
from .scanning import Ending

# Each text's kind.
Offers = dict[str, str]

MAGIC = re.compile(r"\s*(%%?\w*)")
IMPORTED_MODULE = re.compile(r"\s*(?:from\s+|import\s+(?:[\w.]+(?:\s+as\s+\w+)?\s*,\s*)*)([\w.]*)")
IMPORTED_NAME = re.compile(r"\s*from\s+([\w.]+)\s+import\s+\(?\s*(?:\w+(?:\s+as\s+\w+)?\s*,\s*)*\w*")


def complete(request: dict[str, Any]) -> dict[str, Any]:
    code: str = request["code"]
    before = code[: request["cursor"]]
    typed, offers = offers_after(before, code)
    # Private names are offered only once their first character is typed.
    hidden = ("_", ".") if not typed else ("__",) if typed == "_" else ()
    texts = [text for text in offers if text.startswith(typed) and not text.startswith(hidden)]
    texts.sort(key=lambda text: (offers[text] != "argument", text.lower(), text))
    matches = [{"text": text, "kind": offers[text]} for text in texts]
    return {"matches": matches, "start": len(before) - len(typed), "end": len(before)}


def offers_after(before: str, code: str) -> tuple[str, Offers]:
    """The text that a completion would replace, and all that could stand there."""
    ending = Ending(before)
    if ending.in_comment:
        return "", {}
    if ending.quote:
        return in_string(before[: ending.string_start - len(ending.quote)], before[ending.string_start :])
    line = before.rpartition("\n")[2]
    if not ending.brackets and (magic := MAGIC.fullmatch(line)):
        return magic[1], dict.fromkeys(MAGIC_NAMES, "magic")

    typed = re.split(r"\W", line)[-1]
    stem = before[: len(before) - len(typed)]
    if module := IMPORTED_MODULE.fullmatch(line):
        return typed, modules_in(module[1].rpartition(".")[0])
    if name := IMPORTED_NAME.fullmatch(line):
        return typed, modules_in(name[1]) | attributes_of(sys.modules.get(name[1], MISSING), typed)
    if stem.endswith("."):
        return typed, attributes_of(resolve(path_ending(stem[:-1])), typed)

    # Words of the cell, since it may not have run yet.
    offers = dict.fromkeys(re.findall(rf"(?<![\w.])({NAME})\s*=(?!=)", code), "variable")
    for namespace in (vars(builtins), user_names()):
        offers |= {name: kind_of(value) for name, value in namespace.items() if str(name).startswith(typed)}
    offers |= dict.fromkeys(keyword.kwlist, "keyword")
    if stem.rstrip().endswith(("(", ",")) and ending.brackets and before[ending.brackets[-1]] == "(":
        offers |= arguments_of(resolve(enclosing_call(before, ending)))
    return typed, offers


def kind_of(value: object) -> str:
    kind = type(value)  # `isinstance` would ask the value for its `__class__`.
    if issubclass(kind, type(sys)):
        return "module"
    return "class" if issubclass(kind, type) else "function" if callable(value) else "variable"


def attributes_of(value: object, typed: str) -> Offers:
    """Reads no attribute, since a property may compute."""
    if value is MISSING:
        return {}
    classes = (value if isinstance(value, type) else type(value)).__mro__
    namespaces = [getattr(value, "__dict__", {}), *map(vars, classes)]

    def kind(name: str) -> str:
        found = next((namespace[name] for namespace in namespaces if name in namespace), None)
        if isinstance(found, (classmethod, staticmethod)):
            return "function"
        return "property" if kind_of(found) == "variable" else kind_of(found)

    return {name: kind(name) for name in dir(value) if name.startswith(typed)}


def arguments_of(function: object) -> Offers:
    signature = signature_of(function)
    parameters = signature.parameters.values() if signature else ()
    return {
        f"{one.name}=": "argument" for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
    }


def modules_in(package: str) -> Offers:
    """Imports nothing, since that would run the package's code."""
    import _imp
    import pkgutil

    folders: Iterable[str] = [f"{folder or '.'}/{package.replace('.', '/')}".rstrip("/") for folder in sys.path]
    names = [module.name for module in pkgutil.iter_modules(folders)]
    built_in = [*sys.builtin_module_names, *sys.modules, *_imp._frozen_module_names()]  # type: ignore[attr-defined]
    names += [name.rpartition(".")[2] for name in built_in if name.rpartition(".")[0] == package]
    return dict.fromkeys(names, "module")


def in_string(before_quote: str, text: str) -> tuple[str, Offers]:
    """A dictionary's keys, or the names of files."""
    if before_quote.endswith("[") and isinstance(table := resolve(path_ending(before_quote[:-1])), dict):
        return text, {key: "key" for key in table if isinstance(key, str)}
    folder, slash, typed = text.rpartition("/")
    try:
        with os.scandir(os.path.expanduser(folder + slash) or ".") as entries:
            return typed, {entry.name + "/" * entry.is_dir(): "path" for entry in entries}
    except (OSError, ValueError):
        return typed, {}
