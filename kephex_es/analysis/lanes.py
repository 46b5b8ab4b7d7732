"""Runs of numbers that a kernel keeps in registers and works on at once, with whatever width the processor has.

Arrays must be contiguous, and positions count their items row after row. Counts of lanes must be constants.
"""

from collections.abc import Callable
from typing import Any, Literal

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic(prefer_literal=True)
_INT = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, item: Any, count: int) -> None:
        self.item, self.count = item, count
        super().__init__(f"{count} lanes of {item}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.item).get_value_type(), lanes.count))


@_intrinsic
def load(_: Any, array: Any, at: Any, count: Any) -> Any:
    """The `count` items from `at` on. Signed bytes become 16 bits wide, so that they can be added up."""
    stored = Lanes(array.dtype, count.literal_value)
    lanes = Lanes(types.int16, stored.count) if stored.item == types.int8 else stored

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = builder.load(_address(context, builder, signature, values, stored), align=1)
        return builder.sext(loaded, context.get_value_type(lanes))

    return lanes(array, types.intp, count), generate


@_intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, lanes), align=1)

    return types.void(array, types.intp, Lanes(array.dtype, lanes.count)), generate


@_intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start to bring an item into the cache. A loop that does so a few turns ahead does not wait for memory."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.intp), generate


@_intrinsic
def add(_: Any, sums: Any, others: Any) -> Any:
    """For whole numbers."""
    return sums(sums, sums), lambda context, builder, signature, values: builder.add(*values)


@_intrinsic
def add_scaled(_: Any, sums: Any, others: Any, factor: Any) -> Any:
    """`sums + others * factor`, for 32-bit floats."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        own, more, scale = values
        return _call(builder, f"llvm.fmuladd.v{sums.count}f32", own.type, more, _spread(builder, scale, own), own)

    return sums(sums, sums, types.float32), generate


@_intrinsic
def highest(_: Any, lanes: Any) -> Any:
    """For signed whole numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.smax.v{lanes.count}i{lanes.item.bitwidth}"
        return _call(builder, name, values[0].type.element, values[0])

    return lanes.item(lanes), generate


def _comparison(operator: Literal[">", ">="]) -> Any:
    def compare(_: Any, lanes: Any, bar: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            test = builder.fcmp_ordered if isinstance(lanes.item, types.Float) else builder.icmp_signed
            passed = test(operator, values[0], _spread(builder, values[1], values[0]))
            return builder.zext(builder.bitcast(passed, ir.IntType(lanes.count)), ir.IntType(64))

        return types.int64(lanes, lanes.item), generate

    return _intrinsic(compare)


above, at_least = _comparison(">"), _comparison(">=")
"""A bit for each lane that passes, the first lane's being the lowest."""


@_intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: Lanes | None = None) -> Any:
    assert signature.args[0].is_c_contig
    array, at = context.make_array(signature.args[0])(context, builder, values[0]), values[1]
    if lanes is None:
        return builder.gep(array.data, [at])
    if context.enable_boundscheck:
        for position in (at, builder.add(at, at.type(lanes.count - 1))):
            cgutils.do_boundscheck(context, builder, position, array.nitems)
    return builder.bitcast(builder.gep(array.data, [at]), context.get_value_type(lanes).as_pointer())


def _spread(builder: Any, value: Any, like: Any) -> Any:
    first = builder.insert_element(like, value, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, like.type.count)(None))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)
