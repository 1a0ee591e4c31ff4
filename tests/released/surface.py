"""Describe the names, parameters, flags and route fields of the Marlin that is installed."""

import inspect
import re
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module

import httpx
from running import PATIENCE, on_pipes

MODULES = [
    "marlin",
    *(f"marlin.{name}" for name in ("notation", "review", "player", "grading")),
    *(f"marlin.adapters.{name}" for name in ("kaggle", "pettingzoo", "openspiel")),
]
COMMANDS = [
    *("", "analyze", "solve", "review", "play", "serve", "label", "grade", "engine", "orderings", "bench"),
    *("book", "book build", "book info", "book verify", "book export"),
]


def names(module):
    """Each name of a module's ``__all__``, described."""
    module = import_module(module)
    return {name: _describe(getattr(module, name)) for name in module.__all__}


def _describe(thing):
    if not inspect.isclass(thing):
        return {"parameters": _parameters(thing)} if callable(thing) else {}
    ours = [base for base in thing.__mro__ if base.__module__.partition(".")[0] == "marlin"]
    members = {
        name: _describe(getattr(thing, name))
        for base in ours
        for name in vars(base)
        if not name.startswith("_") or name in ("__init__", "__call__")
    }
    if issubclass(thing, tuple):
        return {"fields": list(thing._fields), "parameters": _parameters(thing), "members": members}
    return {"members": members}


def _parameters(function):
    """Each parameter's place if it may be passed by position, and its default if it has one."""
    found = {}
    for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            found[name] = {} if parameter.kind == parameter.KEYWORD_ONLY else {"place": place}
            found[name]["default"] = None if parameter.default is parameter.empty else repr(parameter.default)
        elif "Stated" in str(parameter.annotation):  # the reading options, each of which may be left out
            for option, kind in import_module("marlin.notation.stated").Stated.__annotations__.items():
                found.setdefault(
                    option, {"default": repr(False if kind is bool or option == "zero_based" else None)}
                )
    return found


_HELPS = """
import runpy, sys
for command in sys.argv[1:]:
    sys.argv[1:] = [*command.split(), "--help"]
    try:
        runpy.run_module("marlin", run_name="__main__")
    except SystemExit as end:
        assert not end.code, command
    print("\\0")
"""


def flags():
    """The flags that each command's help lists. One process prints all the helps, to start only once."""
    out = subprocess.check_output([sys.executable, "-c", _HELPS, *COMMANDS], text=True, timeout=PATIENCE)
    found = {}
    for command, text in zip(COMMANDS, out.split("\0")[:-1], strict=True):
        listed = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)", text, re.MULTILINE)
        found[command] = sorted(flag for spellings in listed for flag in spellings.split(", "))
    return found


@contextmanager
def serving(*options):
    """A client of ``marlin serve`` on a free port."""
    with on_pipes("serve", "--host", "127.0.0.1", "--port", "0", *map(str, options)) as server:
        server.until("http://127.0.0.1:")
        url = f"http://127.0.0.1:{server.until('/')}"
        with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
            yield client


def routes(client):
    """For each route, whether each input is required, and the JSON types of each field of the answer."""
    schema = client.get("/openapi.json").json()
    models = schema["components"]["schemas"]

    def resolved(node):
        (node,) = node.get("allOf", [node])  # an older Pydantic wraps a reference that has a description
        return models[node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    def json_of(body):
        return resolved(body.get("content", {}).get("application/json", {}).get("schema", {}))

    def fields(node, path):
        options = [resolved(option) for option in node.get("anyOf", [node])]
        found = {path: sorted({option["type"] for option in options if "type" in option})}
        for option in options:
            inner = {f".{name}": child for name, child in option.get("properties", {}).items()}
            inner |= {"[]": option.get("items"), ".*": option.get("additionalProperties")}
            for step, child in inner.items():
                if isinstance(child, dict):
                    found |= fields(child, path + step)
        return found

    def route(operation):
        body = json_of(operation.get("requestBody", {}))
        inputs = {given["name"]: given["required"] for given in operation.get("parameters", [])}
        inputs |= {name: name in body.get("required", []) for name in body.get("properties", {})}
        return {"required": inputs, "answer": fields(json_of(operation["responses"]["200"]), "$")}

    return {
        f"{method.upper()} {path}": route(operation)
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    }
