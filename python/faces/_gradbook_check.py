"""`gradbook check`: finds the imports and names in a program that are not supported, without running it."""

from __future__ import annotations

import ast
import json
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

# A magic or a shell command, which is not Python.
MAGIC = re.compile(r"^([ \t]*)(?:\w+\s*=\s*)?[%!](?:.*\\\n)*.*", re.MULTILINE)
OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|writefile)\b")


class Names(ast.NodeVisitor):
    """Follows one file's imports. In a notebook they carry over from cell to cell."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.imported: dict[str, str] = {}
        self.problems: list[tuple[int, str]] = []

    def is_own(self, package: str) -> bool:
        return any((folder / package).is_dir() or (folder / f"{package}.py").is_file() for folder in self.folders)

    def problem_with(self, dotted: str) -> str | None:
        package, *attributes = dotted.split(".")
        if self.is_own(package) or package in sys.modules and sys.modules[package].__spec__ is None:
            return None
        spec = find_spec(package)
        if spec is None:
            return f"the module {package} is not available"
        # Importing anything but a face could run the user's code.
        if not (spec.origin or "").startswith("<gradbook>"):
            return None
        found, path = import_module(package), package
        for name in attributes:
            if not isinstance(found, ModuleType):
                break
            path += f".{name}"
            if hasattr(found, name):
                found = getattr(found, name)
            elif hasattr(found, "__path__") and find_spec(f"{found.__name__}.{name}"):
                found = import_module(f"{found.__name__}.{name}")
            else:
                return f"{path} is not supported"
        return None

    def check(self, dotted: str, line: int) -> bool:
        if problem := self.problem_with(dotted):
            self.problems.append((line, problem))
        return problem is None

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            if self.check(alias.name, node.lineno):
                package = alias.name.partition(".")[0]
                self.imported[alias.asname or package] = alias.name if alias.asname else package

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if node.level or node.module is None or not self.check(node.module, node.lineno):
            return
        for alias in node.names:
            if alias.name != "*" and self.check(f"{node.module}.{alias.name}", node.lineno):
                self.imported[alias.asname or alias.name] = f"{node.module}.{alias.name}"

    def visit_Try(self, node: ast.Try) -> None:
        """A program that guards an import can do without it."""
        for statement in node.body:
            count = len(self.problems)
            self.visit(statement)
            if node.handlers and isinstance(statement, (ast.Import, ast.ImportFrom)):
                del self.problems[count:]
        for other in (*node.handlers, *node.orelse, *node.finalbody):
            self.visit(other)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        outer = dict(self.imported)
        self.generic_visit(node)
        self.imported = outer

    def visit_arg(self, node: ast.arg) -> None:
        self.imported.pop(node.arg, None)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.imported.pop(node.id, None)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        root, _, rest = ast.unparse(node).partition(".")
        if root in self.imported and isinstance(node.ctx, ast.Load) and all(map(str.isidentifier, rest.split("."))):
            self.check(f"{self.imported[root]}.{rest}", node.lineno)
        else:
            self.generic_visit(node)


def trees_of(file: Path) -> Iterator[tuple[str, ast.AST]]:
    """Each part of a program, with what to call it in a message."""
    if file.suffix.lower() != ".ipynb":
        yield str(file), ast.parse(file.read_bytes(), str(file))
        return
    for number, cell in enumerate(json.loads(file.read_bytes())["cells"], 1):
        if cell["cell_type"] == "code" and not OTHER_LANGUAGE.match("".join(cell["source"])):
            source = "".join(cell["source"])
            try:
                tree = ast.parse(source)
            except SyntaxError:
                tree = ast.parse(
                    MAGIC.sub(lambda line: f"{line[1]}pass" + "\n" * line[0].count("\n"), source), f"cell {number}"
                )
            yield f"{file}:cell {number}", tree


def check(paths: list[str]) -> int:
    """Print the problems, and give the exit status."""
    status = 0
    for path in map(Path, paths):
        inside = (file for file in sorted(path.rglob("*")) if file.suffix.lower() in (".py", ".ipynb"))
        visible = (file for file in inside if not any(part.startswith(".") for part in file.relative_to(path).parts))
        for file in visible if path.is_dir() else [path]:
            names = Names([file.parent, *([path] if path.is_dir() else [])])
            try:
                for label, tree in trees_of(file):
                    names.visit(tree)
                    for line, problem in dict.fromkeys(names.problems):
                        print(f"{label}:{line}: {problem}")
                        status = max(status, 1)
                    names.problems.clear()
            except (OSError, SyntaxError, ValueError, KeyError, TypeError) as error:
                print(f"gradbook: cannot check {file}: {type(error).__name__}: {error}", file=sys.stderr)
                status = 2
    return status
