"""Finding a slip by experiment: try small changes to a copy of the reader's function.

A change is reported only if the judge passes the function with it, so it is never a guess.
"""

import ast
import copy
import inspect
import textwrap
from collections.abc import Callable, Iterator
from time import monotonic
from types import CodeType, FunctionType
from typing import Any

from .answers import code
from .language import _
from .probes import codes_of, silence
from .registry import Judge
from .time_limit import TimeUp, time_limit

SECONDS = 4.0  #: For the whole search.

_OPERATORS = [
    (ast.Add, ast.Sub, ast.Mult, ast.Div),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
]
_CONFUSED = [
    {"min", "max", "sum", "mean", "argmin", "argmax"},
    {"minimum", "maximum"},
    {"log", "log2", "log10", "exp", "sqrt"},
    {"std", "var"},
    {"zeros", "ones"},
    {"any", "all"},
    {"normal", "uniform", "random", "standard_normal"},
]


def find_repair(judge: Judge, answer: Any, is_readers: Callable[[CodeType], bool]) -> str:
    """Return a sentence on the one change that makes a function pass, if there is one."""
    tree = _source_tree(answer)
    if tree is None:
        return ""
    names = [n.arg for n in ast.walk(tree) if isinstance(n, ast.arg)]
    names += [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id in _locals(answer)]
    parameters = list(inspect.signature(answer).parameters)
    edits = [
        (rank, place, new)
        for statement in tree.body
        for place in _places(statement)
        for rank, new in _changes(place[0][place[1]], list(dict.fromkeys(names)), parameters)
    ]
    deadline = monotonic() + SECONDS
    for _rank, (holder, key, line), new in sorted(edits, key=lambda edit: edit[0]):
        old, before = holder[key], _head(line)
        holder[key] = new
        after = _head(new if old is line else line)
        passes = _passes(judge, answer, tree, is_readers)
        holder[key] = old
        if passes:
            cause = _("One change makes it pass: {new} in place of your {old}.")
            return cause.format(new=code(after), old=code(before))
        if monotonic() > deadline:
            break
    return ""


def _locals(function: FunctionType) -> set[str]:
    return {name for c in codes_of(function) for name in c.co_varnames + c.co_cellvars}


def _source_tree(answer: Any) -> ast.FunctionDef | None:
    if not inspect.isfunction(answer) or answer.__closure__:
        return None
    if {"open", "os", "shutil", "Path"} & {n for c in codes_of(answer) for n in c.co_names}:
        return None  # a changed copy must not be let loose on files
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(answer))).body[0]
    except (OSError, SyntaxError):
        return None
    is_plain = isinstance(tree, ast.FunctionDef) and tree.name == answer.__name__
    return tree if isinstance(tree, ast.FunctionDef) and is_plain else None


def _head(statement: ast.AST) -> str:
    return ast.unparse(statement).partition("\n")[0]


def _places(node: ast.AST, line: Any = None) -> Iterator[tuple[Any, Any, ast.AST]]:
    """Yield each expression or operator as a container, a key into it, and its statement."""
    line = node if isinstance(node, ast.stmt) else line
    for field, value in ast.iter_fields(node):
        keys = range(len(value)) if isinstance(value, list) else [field]
        holder: Any = value if isinstance(value, list) else vars(node)
        for key in keys:
            if isinstance(child := holder[key], ast.AST):
                yield holder, key, line
                yield from _places(child, line)


def _changes(node: ast.AST, names: list[str], parameters: list[str]) -> Iterator[tuple[int, Any]]:
    """Yield what a reader might have meant in place of a node. A lower rank is tried sooner."""

    def but(**fields: Any) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    def parsed(*texts: Any) -> list[ast.expr]:
        return [ast.parse(str(text), mode="eval").body for text in texts]

    for family in _OPERATORS:
        if isinstance(node, family):
            yield from ((0, other()) for other in family if not isinstance(node, other))
    if isinstance(node, ast.FloorDiv | ast.Mod | ast.Pow | ast.MatMult | ast.BitXor):
        yield from ((0, other()) for other in (ast.Div, ast.Mult))
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    field = "attr" if isinstance(node, ast.Attribute) else "id"
    for confused in _CONFUSED:
        if (word := getattr(node, field, None)) in confused:
            yield from ((0, but(**{field: other})) for other in sorted(confused - {word}))
    counts = parsed(*(f"len({name})" for name in parameters))
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        x: Any = node.value
        yield from ((2, new) for new in parsed(*dict.fromkeys([x - 1, x + 1, 0, 1, 2, 0.5, x / 2])))
        yield from ((2, new) for new in (*counts, *parsed(*parameters)))
    elif isinstance(node, ast.Name):
        yield from ((3, but(id=name)) for name in names if name != node.id)
        yield from ((3, new) for new in counts if node.id not in names)
    elif isinstance(node, ast.UnaryOp):
        yield 1, node.operand
    elif isinstance(node, ast.BinOp):
        yield from ((1, new) for new in (node.left, node.right))
        if not isinstance(node.op, ast.Pow):
            yield 1, but(left=node.right, right=node.left)
        if isinstance(left := node.left, ast.BinOp):  # brackets
            yield 1, ast.BinOp(left.left, left.op, but(left=left.right))  # type: ignore[arg-type]
        if isinstance(right := node.right, ast.BinOp):
            yield 1, ast.BinOp(but(right=right.left), right.op, right.right)  # type: ignore[arg-type]
        if isinstance(node.op, ast.BitXor):
            yield 0, but(op=ast.Pow())
        if isinstance(node.op, ast.Mult):
            yield 1, but(op=ast.MatMult())
    elif isinstance(node, ast.Call):
        inner = [*node.args[:1], *([node.func.value] if hasattr(node.func, "value") else [])]
        yield from ((1, new) for new in inner)
        if len(node.args) > 1:
            yield 1, but(args=[node.args[1], node.args[0], *node.args[2:]])
    if isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript):
        text = f"({ast.unparse(node)})"
        forgotten = ("{} - 1", "{} + 1", "1 - {}", "-{}", "{} ** 2", "{} ** 0.5", "{}.T")
        yield from ((4, new) for new in parsed(*(form.format(text) for form in forgotten)))
        factors = [f"{text} {sign} {name}" for name in names for sign in "*/+-"]
        yield from ((5, new) for new in parsed(*factors))


def _passes(
    judge: Judge, answer: FunctionType, tree: ast.FunctionDef, is_readers: Callable[..., bool]
) -> bool:
    namespace = dict(answer.__globals__)
    try:
        with time_limit(is_readers, SECONDS / 10, SECONDS), silence():
            exec(compile(ast.unparse(tree), "<repair>", "exec"), namespace)
            judge(namespace[tree.name])
    except (Exception, SystemExit, TimeUp):
        return False
    return True
