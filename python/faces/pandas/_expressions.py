"""`query` and `eval`: a Python expression, in which the names are columns."""

from __future__ import annotations

import ast
import functools
import operator
import re
import sys

from _arrays.engine import Any

from ._columns import is_list_like
from ._keywords import in_place, strict, unsupported

# A string, which stays as it is, or a name in backticks, a variable, or an operator that binds as `and` and `or` do.
SPECIAL = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|`([^`]*)`|@(\w+)|([&|])""")
OPERATORS: dict[Any, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod"},
    **{ast.Pow: "pow", ast.And: "and_", ast.Or: "or_", ast.Not: "invert", ast.Invert: "invert", ast.USub: "neg"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}


def compared(op: ast.cmpop, left: Any, right: Any) -> Any:
    is_membership = isinstance(op, (ast.In, ast.NotIn))
    if not is_membership and not (isinstance(op, (ast.Eq, ast.NotEq)) and isinstance(right, (list, tuple))):
        return operation(op)(left, right)
    found = left.isin(right if is_list_like(right) else [right])
    return found if isinstance(op, (ast.In, ast.Eq)) else ~found


def operation(op: ast.AST) -> Any:
    if type(op) not in OPERATORS:
        raise unsupported(f"the operator {type(op).__name__} in an expression")
    return getattr(operator, OPERATORS[type(op)])


def variable(name: str) -> Any:
    """As the first caller outside pandas sees it."""
    frame: Any = sys._getframe()
    while frame.f_globals.get("__name__", "").partition(".")[0] in ("pandas", "re"):
        frame = frame.f_back
    for scope in (frame.f_locals, frame.f_globals):
        if name in scope:
            return scope[name]
    raise NameError(f"local variable {name!r} is not defined")


@strict
def eval(table: Any, expr: str) -> Any:
    given: dict[str, Any] = {}

    def plain(match: re.Match[str]) -> str:
        if match[1] or match[4]:
            return match[1] or {"&": " and ", "|": " or "}[match[4]]
        name = f"_given_{len(given)}"
        given[name] = variable(match[3]) if match[3] else table[match[2]]
        return name

    def named(name: str) -> Any:
        if name in given or name in table:
            return (given if name in given else table)[name]
        if name != "index" and name not in table.index.names:
            raise NameError(f"name {name!r} is not defined")
        return table.assign(_=table.index.get_level_values(0 if name == "index" else name))["_"]

    def value(node: Any) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return named(node.id)
            case ast.List() | ast.Tuple():
                return list(map(value, node.elts))
            case ast.UnaryOp():
                return operation(node.op)(value(node.operand))
            case ast.BinOp():
                return operation(node.op)(value(node.left), value(node.right))
            case ast.BoolOp():
                return functools.reduce(operation(node.op), map(value, node.values))
            case ast.Compare():
                sides = list(map(value, [node.left, *node.comparators]))
                return functools.reduce(operator.and_, map(compared, node.ops, sides, sides[1:]))
            case ast.Attribute() if not node.attr.startswith("_"):
                return getattr(value(node.value), node.attr)
            case ast.Call():
                return value(node.func)(
                    *map(value, node.args), **{str(each.arg): value(each.value) for each in node.keywords}
                )
        raise unsupported(f"{type(node).__name__} in an expression")

    return value(ast.parse(SPECIAL.sub(plain, expr).strip(), mode="eval").body)


@in_place
def query(table: Any, expr: str) -> Any:
    return table.loc[eval(table, expr)]
