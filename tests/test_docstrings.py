"""The examples in docstrings run as they are written."""

import ast
import doctest
import importlib
from pathlib import Path

import pytest

import marlin

PACKAGE = Path(marlin.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_examples(name):
    module = importlib.import_module(name)
    # Read from the source, as a public class no longer names the module that defines it.
    nodes = ast.walk(ast.parse(Path(module.__file__).read_text(encoding="utf-8")))
    texts = [
        ast.get_docstring(n) or ""
        for n in nodes
        if isinstance(n, ast.Module | ast.ClassDef | ast.FunctionDef)
    ]
    test = doctest.DocTestParser().get_doctest("\n\n".join(texts), dict(vars(module)), name, name, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.attempted and not results.failed
