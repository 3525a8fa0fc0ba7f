"""Chooses a version of every package that an install needs, before anything is installed.

Each pass takes the best version of each package in turn. A requirement that an earlier choice breaks is remembered
for the next pass. When no version fits, the release that asked last is ruled out.
"""

from __future__ import annotations

from . import store
from .requirements import PipError, Requirement, is_built_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .listings import Link
    from .settings import Settings
    from .sources import Sources
    from .store import Package

    # A requirement and the package that has it, which is None for the user.
    type Need = tuple[Requirement, Package | None]

MOST_PASSES = 200
COMPILED = "it needs compiled code"
SOURCE_ONLY = "it has no wheel, and gradbook builds nothing from source"


class Plan:
    def __init__(self) -> None:
        self.packages: dict[str, Package] = {}
        self.built_in: dict[str, None] = {}
        self.skipped: dict[str, str] = {}


class Resolver:
    def __init__(self, settings: Settings, wanted: list[Requirement], constraints: list[Requirement]) -> None:
        self._settings, self._wanted = settings, wanted
        self._named = {requirement.name for requirement in wanted}
        self._known: list[Need] = [(requirement, None) for requirement in wanted + constraints]
        self._ruled_out: set[str] = set()
        self._sources: Sources | None = None

    def close(self) -> None:
        """Delete the downloaded wheels."""
        if self._sources:
            self._sources.close()

    def resolve(self) -> Plan:
        first_conflict = None
        for _ in range(MOST_PASSES):
            outcome = self._attempt()
            if isinstance(outcome, Plan):
                return outcome
            if outcome is None:
                continue
            first_conflict = first_conflict or outcome
            culprit = next((asker for _, asker in reversed(outcome) if asker), None)
            if culprit is None:
                break
            self._ruled_out.add(str(culprit))
            self._known = [need for need in self._known if str(need[1]) != str(culprit)]
        needs = dict.fromkeys(f"{wish} (for {asker})" if asker else str(wish) for wish, asker in first_conflict or [])
        raise PipError(f"no version that runs here satisfies {' and '.join(needs) or 'the requirements'}")

    def _attempt(self) -> Plan | list[Need] | None:
        """A plan, or the needs that no version meets, or None if another pass will know more."""
        plan = Plan()
        pending: list[Need] = [(requirement, None) for requirement in self._wanted]
        extras: dict[str, set[str]] = {}
        for need in pending:
            requirement, name = need[0], need[0].name
            if is_built_in(name):
                plan.built_in[name] = None
            if name in plan.built_in or name in plan.skipped:
                continue
            if package := plan.packages.get(name):
                if not requirement.specifier.allows(package.version):
                    self._known.append(need)
                    return None
                if requirement.extras <= extras[name]:
                    continue
            else:
                needs = [known for known in self._known if known[0].name == name] + [need]
                choice = self._choose(name, [wish for wish, _ in needs], need[1])
                if choice is None:
                    return needs
                if isinstance(choice, str):
                    plan.skipped[name] = choice
                    continue
                package = plan.packages[name] = choice
            extras.setdefault(name, set()).update(requirement.extras)
            if not self._settings.is_on("no-deps"):
                pending += [(wish, package) for wish in package.requirements(extras[name])]
        return plan

    def _choose(self, name: str, wishes: list[Requirement], asker: Package | None) -> Package | str | None:
        """A package, or the reason to skip it, or None if no version fits."""
        is_on = self._settings.is_on
        address = next((wish.address for wish in wishes if wish.address), None)
        present = store.installed(name)
        if present and (is_on("force-reinstall") or not self._fits(present, wishes)):
            present = None
        if present and address and f"-{present.version}-" not in address.rpartition("/")[2]:
            present = None
        if present and (address or not (is_on("upgrade") and name in self._named)):
            return present
        if not present and asker and not asker.wheel and (reason := store.reason_skipped(name)):
            return reason
        found = self._find(name, wishes, address, present)
        is_no_newer = present and (not isinstance(found, store.Package) or found.version.key <= present.version.key)
        return present if is_no_newer else found

    def _fits(self, package: Package, wishes: list[Requirement]) -> bool:
        return str(package) not in self._ruled_out and all(wish.specifier.allows(package.version) for wish in wishes)

    def _find(
        self, name: str, wishes: list[Requirement], address: str | None, present: Package | None
    ) -> Package | str | None:
        from .listings import Link
        from .sources import Sources

        sources = self._sources = self._sources or Sources(self._settings)
        if address:
            link = Link(address)
            if not link.is_wheel:
                return SOURCE_ONLY
            if link.name != name or not link.version:
                raise PipError(f"{link.filename} is not named as a wheel of {name} is")
            copies = [copy for copy in sources.mirrored(name) if copy.filename == link.filename]
            return self._best(copies or [link], wishes, sources)
        if found := self._best(sources.mirrored(name), wishes, sources) or sources.reason_skipped(name):
            return found
        try:
            return self._best(sources.offered(name), wishes, sources)
        except PipError as error:
            # `--upgrade` with no network keeps what is there, as pip does.
            if present and str(error).startswith("cannot read"):
                return present
            raise

    def _best(self, links: list[Link], wishes: list[Requirement], sources: Sources) -> Package | str | None:
        from .listings import allows_python

        is_exact = any(wish.specifier.is_exact() for wish in wishes)
        takes_early = self._settings.is_on("pre") or any(wish.specifier.names_early_version() for wish in wishes)
        digests = [digest for wish in wishes for digest in wish.hashes]
        releases: dict[Any, list[Link]] = {}
        for link in links:
            version = link.version
            if version and (is_exact or not link.is_yanked) and all(wish.specifier.allows(version) for wish in wishes):
                releases.setdefault((takes_early or not version.is_early, version.key), []).append(link)
        ranked = list(releases.items())
        ranked.sort(key=lambda entry: entry[0], reverse=True)
        for (is_preferred, _), files in ranked:
            if not is_preferred and ranked[0][0][0]:
                break
            if link_here := next((file for file in files if file.runs_here()), None):
                package = sources.fetch(link_here, digests)
                if str(package) not in self._ruled_out and allows_python(package.field("requires-python")):
                    return package
            elif any(file.is_wheel for file in files) and not any(file.is_pure for file in files):
                # A pure release from long ago would not be what was asked for.
                return COMPILED
        has_wheels = any(file.is_wheel for _, files in ranked for file in files)
        return SOURCE_ONLY if ranked and not has_wheels else None
