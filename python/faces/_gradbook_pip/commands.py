"""install, uninstall, list, freeze and show."""

from __future__ import annotations

import functools
import os
import sys

from . import store
from .markers import normalized
from .requirements import PipError, Requirement, is_built_in
from .resolver import Plan, Resolver
from .settings import Settings, read_requirements

SHOWN_AS_BUILT_IN = (
    "ipython",
    "matplotlib",
    "matplotlib-inline",
    "mxnet",
    "numpy",
    "paddlepaddle",
    "pandas",
    "requests",
)


def _say(settings: Settings, line: str) -> None:
    if not settings.is_on("quiet"):
        print(line)


def _warn(line: str) -> None:
    print(f"WARNING: {line}", file=sys.stderr)


def install(operands: list[str], settings: Settings) -> int:
    listed, constraints = read_requirements(settings)
    wanted = [*map(Requirement, operands), *listed]
    if not wanted and not settings.all("requirement"):
        raise PipError("name a package to install")
    wanted, constraints = ([wish for wish in wishes if wish.applies(set())] for wishes in (wanted, constraints))
    resolver = Resolver(settings, wanted, constraints)
    try:
        plan = resolver.resolve()
        _require_hashes(plan, wanted, settings)
        new = {package: package.wheel for package in plan.packages.values() if package.wheel}
        _report(plan, settings)
        if new and settings.is_on("dry-run"):
            print("Would install", *new)
        elif not settings.is_on("dry-run"):
            _carry_out(plan, new, settings)
    finally:
        resolver.close()
    refused = [wish.name for wish in wanted if wish.name in plan.skipped]
    if refused:
        raise PipError(f"{', '.join(refused)} cannot be installed: gradbook runs only pure Python wheels")
    return 0


def _require_hashes(plan: Plan, wanted: list[Requirement], settings: Settings) -> None:
    hashed = {wish.name for wish in wanted if wish.hashes}
    unhashed = [name for name, package in plan.packages.items() if package.wheel and name not in hashed]
    if unhashed and (hashed or settings.is_on("require-hashes")):
        raise PipError(f"digests are required, and there is no --hash for {', '.join(unhashed)}")


def _report(plan: Plan, settings: Settings) -> None:
    if plan.built_in:
        _say(settings, f"Built in to gradbook, whatever version is asked for: {', '.join(plan.built_in)}")
    for package in plan.packages.values():
        if not package.wheel:
            _say(settings, f"Requirement already satisfied: {package.title} {package.version}")
    for name, reason in plan.skipped.items():
        _warn(f"Skipped {name}: {reason}. Whatever imports it will fail.")


def _carry_out(plan: Plan, new: dict[store.Package, str], settings: Settings) -> None:
    for name, reason in plan.skipped.items():
        if store.reason_skipped(name) != reason:
            store.note_skipped(name, reason)
    if os.environ.get("GRADBOOK_RECORD"):
        from _gradbook_http import mirror

        for name, reason in plan.skipped.items():
            mirror.record_skipped(name, reason)
        for wheel in new.values():
            mirror.record_wheel(os.path.basename(wheel), wheel)
    if not new:
        return
    from . import wheels

    # Dependencies first, so that an interrupt leaves nothing that lacks one.
    for package, wheel in reversed(new.items()):
        inside = store.folder_of(package.name) + os.sep
        if any(str(vars(module).get("__file__")).startswith(inside) for module in _loaded_modules()):
            _warn(f"{package.title} is imported already. Restart the kernel to use version {package.version}.")
        store.put(package.name, functools.partial(wheels.unpack, wheel))
    for other in store.all_installed():
        for wish in other.requirements(set()):
            if (chosen := plan.packages.get(wish.name)) and not wish.specifier.allows(chosen.version):
                _warn(f"{other} needs {wish}, and {chosen.version} is now installed.")
    _say(settings, f"Successfully installed {' '.join(sorted(map(str, new)))}")


def _loaded_modules() -> list[object]:
    return [module for module in sys.modules.values() if isinstance(module, type(sys))]


def uninstall(operands: list[str], settings: Settings) -> int:
    names = [wish.name for wish in [*map(Requirement, operands), *read_requirements(settings)[0]]]
    if not names:
        raise PipError("name a package to uninstall")
    for name in names:
        if is_built_in(name):
            _warn(f"{name} is built in to gradbook, and stays.")
        elif os.path.isdir(store.folder_of(name)):
            store.remove(name)
            _say(settings, f"Successfully uninstalled {name}")
        else:
            _warn(f"{name} is not installed.")
    return 0


def list_packages(operands: list[str], settings: Settings) -> int:
    rows = [(package.title, str(package.version)) for package in store.all_installed()]
    rows = sorted([*rows, *((name, "built in") for name in SHOWN_AS_BUILT_IN)], key=lambda row: row[0].lower())
    width = max(len(name) for name, _ in rows)
    for name, version in [("Package", "Version"), ("-" * width, "-" * 8), *rows]:
        print(name.ljust(width), version)
    return 0


def freeze(operands: list[str], settings: Settings) -> int:
    for package in store.all_installed():
        print(f"{package.title}=={package.version}")
    return 0


def show(operands: list[str], settings: Settings) -> int:
    for name in map(normalized, operands):
        if is_built_in(name):
            print(f"Name: {name}\nLocation: built in to gradbook")
        elif package := store.installed(name):
            needs = ", ".join(wish.name for wish in package.requirements(set()))
            print(f"Name: {package.title}\nVersion: {package.version}\nSummary: {package.field('summary')}")
            print(f"Location: {store.folder_of(name)}\nRequires: {needs}")
        else:
            raise PipError(f"{name} is not installed")
    return 0


COMMANDS = {"install": install, "uninstall": uninstall, "list": list_packages, "freeze": freeze, "show": show}
