"""Finds what a script that reads sys.argv by hand refuses, as lang.CLI has it. Runs none of the script."""
from __future__ import annotations

import _ast as ast

from read_cli import UNBOUNDED, index_of


def parts_of(node: ast.AST) -> list[ast.AST]:
    parts = [node]
    for part in parts:
        for field in part.__dict__.values():
            parts += [item for item in (field if isinstance(field, list) else [field]) if isinstance(item, ast.AST)]
    return parts


def called(node: ast.AST | None) -> str:
    function = getattr(node, "func", None)
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def is_argv(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "argv"


def constant(node: ast.AST | None) -> object:
    return node.value if isinstance(node, ast.Constant) else None


def refuses(body: list[ast.stmt]) -> bool:
    """Whether a block only prints, and then fails or has shown the usage."""
    calls = [getattr(node, "exc", None) or getattr(node, "value", None) for node in body]
    talk = ("print", "write", "error", "usage", "print_usage", "print_help", "show_help")
    if not calls or any(called(call) not in talk for call in calls[:-1]):
        return False
    last = calls[-1]
    if isinstance(body[-1], ast.Return):
        return constant(last) in (1, 2)
    if isinstance(last, ast.Call) and called(last) in ("exit", "SystemExit"):
        return bool(last.args) and bool(constant(last.args[0]) or isinstance(last.args[0], ast.JoinedStr))
    texts = [str(constant(part)).lower() for node in body for part in parts_of(node)]
    return called(last) in talk and any("usage:" in text or "unknown command" in text for text in texts)


def stops(body: list[ast.stmt]) -> bool:
    return isinstance(body[-1], (ast.Return, ast.Raise)) or called(getattr(body[-1], "value", None)) == "exit"


def entry_of(tree: ast.Module) -> list[ast.stmt]:
    """The statements that running the file goes through, with those of its main function."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef) and not node.decorator_list}
    entry: list[ast.stmt] = []
    for node in tree.body:
        if isinstance(node, ast.If) and getattr(getattr(node.test, "left", None), "id", "") == "__name__":
            entry += node.body
        elif not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            entry.append(node)
    call = getattr(entry[-1], "exc", None) or getattr(entry[-1], "value", None) if entry else None
    if isinstance(call, ast.Call) and called(call) in ("exit", "SystemExit") and call.args:
        call = call.args[0]
    if isinstance(call, ast.Call) and called(call) in functions and not call.args:
        return entry[:-1] + functions[called(call)].body
    return entry


class Dispatch:
    def __init__(self) -> None:
        # The variables that hold the first argument, and those that hold anything else of the command line.
        self.first: set[str] = set()
        self.others: set[str] = set()
        self.least = 0
        self.subcommands: list[dict[str, object]] = []

    def is_first(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Subscript):
            return is_argv(node.value) and constant(index_of(node)) == 1
        return isinstance(node, ast.Name) and node.id in self.first

    def read(self, node: ast.stmt) -> bool:
        """Takes in a statement, and tells whether the next is still sure to see every command line."""
        if isinstance(node, ast.If) and (least := fewest_words(node.test)) and refuses(node.body) and stops(node.body):
            self.least = max(self.least, least)
            return isinstance(node.test, ast.Compare) and not node.orelse
        if isinstance(node, ast.If) and self.names_in(node.test):
            self.read_chain(node)
            return False
        parts = parts_of(node)
        held = self.first | self.others
        if not any(is_argv(part) or getattr(part, "id", "") in held for part in parts):
            return True
        if not isinstance(node, ast.Assign) or not isinstance(node.targets[0], ast.Name):
            return False
        name = node.targets[0].id
        (self.first if self.is_first(node.value) else self.others).add(name)
        return name not in held and not any(called(part) in ("pop", "remove") for part in parts)

    def names_in(self, test: ast.expr) -> list[str]:
        """The words that a test compares the first argument with."""
        if not isinstance(test, ast.Compare) or not self.is_first(test.left):
            return []
        right = test.comparators[0]
        items = {ast.Eq: [right], ast.In: getattr(right, "elts", [])}.get(type(test.ops[0]), [])
        names = [name for name in map(constant, items) if isinstance(name, str)]
        return names if len(names) == len(items) else []

    def read_chain(self, first: ast.If) -> None:
        subcommands: list[dict[str, object]] = []
        rest: list[ast.stmt] = [first]
        while len(rest) == 1 and isinstance(node := rest[0], ast.If):
            names = self.names_in(node.test)
            if not names:
                return
            guard = node.body[0]
            guarded = isinstance(guard, ast.If) and refuses(guard.body) and stops(guard.body)
            least = max(self.least, fewest_words(getattr(guard, "test")) if guarded else 0)
            subcommands.append({"names": names, **taking(least - 1)})
            rest = node.orelse
        if refuses(rest):
            self.subcommands = subcommands


def fewest_words(test: ast.expr) -> int:
    """How many arguments it takes for a test such as len(sys.argv) < 3 to fail; 0 for any other test."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        return fewest_words(test.values[0])
    if not isinstance(test, ast.Compare) or not isinstance(test.left, ast.Call) or called(test.left) != "len":
        return 0
    bound = constant(test.comparators[0])
    offset = {ast.Lt: 1, ast.NotEq: 1, ast.LtE: 0}.get(type(test.ops[0]))
    if not any(map(is_argv, test.left.args)) or not isinstance(bound, int) or offset is None:
        return 0
    return max(bound - offset, 0)


def taking(least: int) -> dict[str, object]:
    return {"by_position": True, "positionals": [{"min": max(least, 0), "max": UNBOUNDED}]}


def find_dispatch(tree: ast.Module) -> dict[str, object] | None:
    dispatch = Dispatch()
    for node in entry_of(tree):
        if not dispatch.read(node):
            break
    if dispatch.subcommands:
        return {
            "by_position": True, "subcommands": dispatch.subcommands, "all_subcommands": True,
            "needs_subcommand": dispatch.least > 0,
        }
    return taking(dispatch.least) if dispatch.least else None
