"""pip's options. A later source wins: the site's site.json, pip.conf, the PIP_* variables, the command line."""

from __future__ import annotations

import os
import re

from .requirements import PipError, Requirement

_FLAGS = "dry-run force-reinstall isolated no-deps no-index pre quiet require-hashes upgrade yes".split()
_VALUES = "cert constraint extra-index-url find-links hash index-url proxy requirement retries timeout trusted-host"
# These ask for what gradbook always does, or tune what it does not have.
_IDLE_FLAGS = (
    "break-system-packages disable-pip-version-check no-cache-dir no-color no-compile no-input no-warn-conflicts "
    "no-warn-script-location prefer-binary user verbose"
).split()
_IDLE_VALUES = "only-binary progress-bar root-user-action"
_WITH_VALUES = f"{_VALUES} {_IDLE_VALUES}".split()
_SHORT = dict(c="constraint", f="find-links", i="index-url", q="quiet", r="requirement", U="upgrade", v="verbose")
_SHORT |= dict(I="force-reinstall", y="yes")
_ALIASES = {"default-timeout": "timeout", "ignore-installed": "force-reinstall", "no-dependencies": "no-deps"}

Options = dict[str, list[str]]


def parse_options(words: list[str]) -> tuple[Options, list[str]]:
    """Each option's values, and the other words."""
    options: Options = {}
    operands: list[str] = []
    pending = words[::-1]
    while pending:
        word = pending.pop()
        if word == "--":
            return options, operands + pending[::-1]
        if not word.startswith("-"):
            operands.append(word)
            continue
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
            name = _ALIASES.get(name, name)
        else:
            name, value = _SHORT.get(word[1:2], ""), word[2:]
            if value and name not in _WITH_VALUES:
                pending.append(f"-{value}")
                value = ""
        if name in _WITH_VALUES:
            if not value and not pending:
                raise PipError(f"--{name} needs a value")
            options.setdefault(name, []).append(value or pending.pop())
        elif (name in _FLAGS or name in _IDLE_FLAGS) and not value:
            options[name] = ["true"]
        else:
            raise PipError(f"the option {word.partition('=')[0]} is not supported by gradbook's pip: see pip --help")
    return options, operands


def _configuration_files() -> list[str]:
    named = os.environ.get("PIP_CONFIG_FILE", "")
    if named == os.devnull:
        return []
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    shared = [f"{folder}/pip" for folder in (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)]
    own = [] if os.path.exists(named) else [os.path.expanduser("~/.pip"), f"{home}/pip"]
    folders = [*shared, "/etc", *own, *filter(None, [os.environ.get("VIRTUAL_ENV")])]
    return list(filter(os.path.isfile, [*(os.path.join(folder, "pip.conf") for folder in folders), named]))


def _configured(command: str) -> dict[str, str]:
    if not (paths := _configuration_files()):
        return {}
    import configparser

    parser = configparser.RawConfigParser()
    for path in paths:
        try:
            parser.read(path, "utf-8-sig")
        except (configparser.Error, UnicodeError) as error:
            # Its message would quote the line, which may hold a password.
            raise PipError(f"cannot read {path}: {type(error).__name__}") from None
    return {
        name: value for section in ("global", command) if section in parser for name, value in parser.items(section)
    }


class Settings:
    def __init__(self, given: Options, command: str) -> None:
        self.given = given
        self._standing: dict[str, str] = {}
        if "isolated" not in given:
            variables = {name[4:]: value for name, value in os.environ.items() if name.startswith("PIP_") and value}
            for name, value in [*_configured(command).items(), *variables.items()]:
                name = name.lower().replace("_", "-").removeprefix("--")
                self._standing[_ALIASES.get(name, name)] = value

    def read_site(self) -> None:
        """This takes a request, so it waits until an index is needed."""
        from _gradbook_http import mirror

        self._standing = {name: str(value) for name, value in mirror.site().get("pip", {}).items()} | self._standing

    def all(self, name: str) -> list[str]:
        return self._standing.get(name, "").split() + self.given.get(name, [])

    def last(self, name: str) -> str | None:
        return self.given[name][-1] if name in self.given else self._standing.get(name)

    def is_on(self, name: str) -> bool:
        return (self.last(name) or "0").lower() not in ("0", "false", "no", "off", "n", "f")

    def number(self, name: str, default: float) -> float:
        text = self.last(name)
        if text is not None and not re.fullmatch(r"\d+\.?\d*|\.\d+", text):
            raise PipError(f"--{name} must be a number, not {text!r}")
        return default if text is None else float(text)


def read_requirements(settings: Settings) -> tuple[list[Requirement], list[Requirement]]:
    """The requirements and the constraints in the files that the settings name. The files' options join them."""
    found: dict[str, list[Requirement]] = {"requirement": [], "constraint": []}
    pending = [(kind, path) for kind in found for path in settings.all(kind)]
    seen = set()
    for kind, path in pending:
        if (kind, os.path.realpath(path)) in seen:
            continue
        seen.add((kind, os.path.realpath(path)))
        for line in _logical_lines(path):
            import shlex

            text, *rest = re.split(r"(?:^|\s)(?=-)", line, maxsplit=1)
            options, _ = parse_options(shlex.split("".join(rest)))
            if text:
                found[kind].append(Requirement(text, options.pop("hash", None)))
            for name, values in options.items():
                beside = [os.path.join(os.path.dirname(path), value) for value in values]
                if name in found:
                    pending += [(name, nested) for nested in beside]
                else:
                    is_local = name == "find-links" and all(map(os.path.exists, beside))
                    settings.given.setdefault(name, []).extend(beside if is_local else values)
    return found["requirement"], found["constraint"]


def _logical_lines(path: str) -> list[str]:
    if "://" in path:
        import _gradbook_http

        data = b"".join(_gradbook_http.get(path).decoded_chunks())
    else:
        with open(path, "rb") as file:
            data = file.read()
    try:
        # Windows PowerShell saves `pip freeze > FILE` as UTF-16.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        raise PipError(f"{path} is not UTF-8 text") from None
    text = re.sub(r"\$\{(\w+)\}", lambda name: os.environ.get(name[1], name[0]), "\n".join(text.splitlines()))
    text = re.sub(r"(?m)(^|[ \t])#.*", "", text).replace("\\\n", " ")
    return [line.strip() for line in text.split("\n") if line.strip()]
