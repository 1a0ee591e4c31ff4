"""How kernel functions are compiled, and how an operation is added that Numba lacks."""

from collections.abc import Callable, Iterable
from functools import wraps
from itertools import repeat
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global

Function = TypeVar("Function", bound=Callable[..., Any])
Int = types.int64

# Without Numba's runtime there are no reference counts, and no symbol to link against.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function into each of its callers, for whatever types they pass."""
    compiled = numba.njit(forceinline=True, **_OPTIONS)(function)
    template_for = compiled.get_call_template
    # Numba would compile it anew for each constant argument. LLVM folds those anyway.
    compiled.get_call_template = lambda given, named: template_for(tuple(map(types.unliteral, given)), named)
    return cast(Function, compiled)


ROUTINES: dict[str, Callable[[], Any]] = {}
"""By symbol, a function that compiles each routine."""


def routine(*arguments: Any) -> Callable[[Function], Function]:
    """Compile a function once, for these argument types and an integer result. It may recurse.

    Callers see only its symbol and signature, and `compiler` links them to it. Numba's own handling
    of recursion would infer the types of the whole search many times over.
    """

    def define(function: Function) -> Function:
        symbol = f"marlin_{function.__name__}"
        ROUTINES[symbol] = lambda: numba.njit(Int(*arguments), **_OPTIONS)(function)

        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            type_ = context.call_conv.get_function_type(Int, arguments)
            callee = cgutils.get_or_insert_function(builder.module, type_, symbol)
            status, result = context.call_conv.call_function(builder, callee, Int, arguments, values)
            with cgutils.if_unlikely(builder, status.is_error):  # LLVM drops this where nothing raises
                context.call_conv.return_status_propagate(builder, status)
            return result

        return cast(Function, _stand_in(function, lambda *given: Int if given == arguments else None, lower))

    return define


def primitive(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn an emitter of LLVM IR into a function that kernel code can call.

    `result` is a Numba type, or a function from the argument types to one. The emitter gets the
    IR builder and the arguments. Every integer argument arrives as an int64.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            value = emit(builder, *values)
            return context.get_dummy_value() if value is None else value

        return _stand_in(emit, (lambda *_: result) if isinstance(result, types.Type) else result, lower)

    return define


def _stand_in(
    model: Callable[..., Any], result: Callable[..., Any], lower: Callable[..., Any]
) -> Callable[..., Any]:
    """A name for kernel code to call, with its result type and its code given to Numba."""

    def function(*arguments: object) -> None:
        raise TypeError(f"{model.__name__} can only be called from kernel code")

    function.__name__, function.__doc__ = model.__name__, model.__doc__
    declare(function, result)
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


def declare(function: Callable[..., Any], result: Callable[..., Any]) -> None:
    """Tell Numba the result type of `function`, wherever `result` gives one for the argument types."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            arguments = [Int if isinstance(type_, types.Integer) else type_ for type_ in arguments]
            returned = result(*arguments)
            return returned and signature(returned, *arguments)

    infer_global(function, types.Function(Template))


def pick(builder: Any, first: Any, second: Any, indices: Iterable[int]) -> Any:
    """Emit the vector of these elements of two others, which are numbered as one."""
    order = [ir.IntType(32)(index) for index in indices]
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(order))(order))


def parts_of(builder: Any, value: Any) -> list[Any]:
    """The fields of a structure, or any other value alone."""
    return list(cgutils.unpack_tuple(builder, value)) if _has_parts(value) else [value]


def _has_parts(value: Any) -> bool:
    return isinstance(value.type, ir.LiteralStructType)


def in_parts(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Have an emitter take structures too, field by field. Its other operands serve for every field."""

    @wraps(emit)
    def emit_each(builder: Any, *values: Any) -> Any:
        if not any(map(_has_parts, values)):
            return emit(builder, *values)
        fields = (parts_of(builder, value) if _has_parts(value) else repeat(value) for value in values)
        return cgutils.make_anonymous_struct(
            builder, [emit(builder, *each) for each in zip(*fields, strict=False)]
        )

    return emit_each


@primitive(Int)
def either(builder: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """``then if condition else otherwise``, for a condition too erratic to branch on."""
    choice = builder.select(condition, then, otherwise)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice
