"""Small mechanical changes to a solution, each labelled with the change that was made."""

import ast
import copy
from collections import defaultdict
from itertools import chain, zip_longest
from zlib import crc32

OPERATORS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult, ast.Lt: ast.Gt, ast.Gt: ast.GtE, ast.Eq: ast.NotEq,
}  # fmt: skip
FUNCTIONS = {
    "argmax": "argmin", "argmin": "argmax", "max": "min", "min": "max", "sum": "mean",
    "mean": "sum", "std": "var", "log": "log10", "exp": "exp2", "zeros": "ones", "ones": "zeros",
    "normal": "uniform", "random": "normal",
}  # fmt: skip
UNWRAPPED = {"sqrt", "log", "exp", "softmax"}


def _with(node, **fields):
    return type(node)(**{**dict(ast.iter_fields(node)), **fields})


def _expression(text):
    return ast.parse(text, mode="eval").body


def _changes(node, parent, tree):
    """Yield the kind of each change that suits this node, and the node to put in its place."""
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in OPERATORS:
        yield "operator", _with(node, op=OPERATORS[type(node.op)]())
    match node:
        case ast.BinOp(left=left, op=op, right=right) if not isinstance(op, ast.MatMult):
            yield "term", left
            if isinstance(op, ast.Add | ast.Mult):
                yield "term", right
            elif isinstance(op, ast.Sub | ast.Div):
                yield "order", _with(node, left=right, right=left)
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield "comparison", _with(node, ops=[OPERATORS[type(op)]()])
        case ast.Constant(value=int() | float() as value):
            yield "constant", ast.Constant(value + 1)
        case ast.Attribute(attr=name) if name in FUNCTIONS:
            yield "function", _with(node, attr=FUNCTIONS[name])
        case ast.Call(func=ast.Name("len")):
            yield "length", ast.Constant(10)
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)) if name in UNWRAPPED:
            yield "call", node.args[0]
        case ast.Call(keywords=[_, *rest]):
            yield "keyword", _with(node, keywords=rest)
        case ast.Name("max" | "min" as name):
            yield "function", ast.Name(FUNCTIONS[name])
        case ast.Name("rng") if isinstance(parent, ast.Attribute):
            name = {"integers": "np.random.default_rng()"}.get(parent.attr, "np.random")
            yield "generator", _expression(name)
        case ast.Name(name, ast.Load()) if isinstance(parent, ast.BinOp) and any(
            isinstance(other, ast.arg) and other.arg == name for other in ast.walk(tree)
        ):
            yield "argument", ast.Constant(1)
        case ast.Return(value=value):
            yield "return", ast.Expr(ast.Call(ast.Name("print"), [value], []))
        case ast.If() | ast.AugAssign() | ast.Expr() | ast.Assign(targets=[ast.Subscript()]):
            # Dropping a name's definition would give only a NameError, which tests nothing.
            yield "statement", ast.Pass()


def _replaced(tree, old, new):
    return copy.deepcopy(tree, {id(old): new})


def _first_line(node):
    return ast.unparse(node).partition("\n")[0]


def _all_mutants(tree):
    for statement in ast.walk(tree):
        if not isinstance(statement, ast.stmt):
            continue
        pending = [(statement, None)]
        for node, parent in pending:
            children = ast.iter_child_nodes(node)
            pending += [(child, node) for child in children if not isinstance(child, ast.stmt)]
            for kind, new in _changes(node, parent, tree):
                after = _first_line(_replaced(statement, node, new))
                label = f"`{_first_line(statement)}` became `{after}`"
                yield kind, label, ast.unparse(_replaced(tree, node, new))


def mutants(solution, limit):
    """Return up to `limit` of `{label: source}`, taking from each kind of change in turn.

    A checksum sets the order, so the choice is fixed, and blind to how a mutant fares.
    """
    kinds, seen = defaultdict(list), set()
    for kind, label, source in _all_mutants(ast.parse(solution)):
        if label not in seen:
            seen.add(label)
            kinds[kind].append((crc32(label.encode()), label, source))
    turns = zip_longest(*sorted(map(sorted, kinds.values())))
    chosen = [mutant for mutant in chain.from_iterable(turns) if mutant][:limit]
    return {label: source for _, label, source in chosen}
