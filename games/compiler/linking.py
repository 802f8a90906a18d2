"""Joins a strategy's rules for one question into one function, compiled or interpreted.

The function is written out as source, since that is the form in which Numba inlines the rules.
Parameters are read at run time, so sweeping them compiles nothing.
"""

import linecache
import math
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from types import ModuleType
from typing import Any, cast

from llvmlite import ir
from numba import float32, float64, int32, int64, types

from parlour.base import digest
from parlour.games.compiler.disk_cache import cached_kernel
from parlour.games.compiler.kernels import native
from parlour.games.compiler.large_arrays import addresses_as_symbols, large_arrays_of
from parlour.games.compiler.questions import PASS, Question
from parlour.games.compiler.source_keys import modules_of, names_imported, source_key
from parlour.games.compiler.strategy import Memory, PolicyTables, Strategy, Weights

_READERS = {
    int: "int(parameter(values, {0}))",
    float: "parameter(values, {0})",
    bool: "parameter(values, {0}) != 0",
    float | None: "None if isnan(parameter(values, {0})) else parameter(values, {0})",
}
_PLUGIN_PREFIX = "parlour_plugin_"
_loading = threading.Lock()


def parameter(values: Sequence[float], index: int) -> float:
    """Reads one of a strategy's parameters.

    In compiled code `values` is the address of an array, which spares counting references.
    """
    return values[index]


@native(parameter, float64, int64, int64)
def _parameter(_context: Any, builder: Any, address: Any, index: Any) -> Any:
    values = builder.inttoptr(address, ir.DoubleType().as_pointer())
    return builder.load(builder.gep(values, [index]))


def policy_tables_in(values: Sequence[Any], index: int) -> PolicyTables:
    """Reads the policy tables, which follow the parameters: compiled, as address and length."""
    return cast(PolicyTables, values[index])


def memory_in(values: Sequence[Any], index: int) -> Memory:
    """Reads the scratch memory, which follows the policy tables in the same way."""
    return cast(Memory, values[index])


def weights_in(values: Sequence[Any], index: int) -> Weights:
    """Reads the weights, which follow the memory."""
    return cast(Weights, values[index])


def _compile_as_array(reader: Callable[..., Any], kind: Any) -> None:
    @native(reader, kind, int64, int64)
    def _read(context: Any, builder: Any, address: Any, index: Any) -> Any:
        places = (builder.add(index, index.type(n)) for n in (0, 1))
        start, length = (
            builder.fptosi(_parameter(context, builder, address, at), index.type) for at in places
        )
        array = context.make_array(kind)(context, builder)
        data, size = builder.inttoptr(start, array.data.type), index.type(kind.dtype.bitwidth // 8)
        context.populate_array(
            array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()


_compile_as_array(policy_tables_in, types.Array(int32, 1, "C", readonly=True))
_compile_as_array(memory_in, types.Array(float64, 1, "C"))
_compile_as_array(weights_in, types.Array(float32, 1, "C", readonly=True))


def interpreted_answer(strategy: Strategy, question: Question[Any, Any]) -> Callable[..., Any]:
    """`answer(view, values)`, with the values in the order of the strategy's parameters."""
    namespace = _namespace(strategy, question)
    exec(_source(strategy, question), namespace)
    answer: Callable[..., Any] = namespace["answer"]
    return answer


@cache
def compiled_address(strategy: Strategy, question: Question[Any, Any], origin: str) -> int:
    """Where the compiled `answer` is. `origin` stands for a plug-in's source, and else is empty."""
    source = _source(strategy, question)
    functions = [rule.function for rule in strategy.rules[question]]
    names = [(function.__module__, function.__qualname__) for function in functions]
    symbols = large_arrays_of(functions if origin else ())
    sources = [_source_key(question, functions), *symbols.values()]
    key = digest(source, origin, names, question.name, sources)

    name = f"parlour_rules_{key}"
    with _loading:
        if name not in sys.modules:
            _load(name, source, _namespace(strategy, question))
    dispatcher = sys.modules[name].answer
    with addresses_as_symbols(symbols):
        dispatcher.compile(question.signature)
    result = dispatcher.overloads[question.signature.args]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _source_key(question: Question[Any, Any], functions: Sequence[Callable[..., Any]]) -> str:
    """Stands for the files behind the rules. Of a plug-in's, which `origin` covers, the imports."""
    modules = {__name__, question.view.__module__, question.answer.__module__}
    modules |= modules_of(*functions)
    plugins = tuple(name.partition(".")[0] for name in modules if name.startswith(_PLUGIN_PREFIX))
    # A plug-in is run from its stored text, which only `linecache` has.
    files = [file for file in list(linecache.cache) if file.startswith(plugins)]
    text = "\n".join("".join(linecache.getlines(file)) for file in files)
    return source_key(
        {each for each in modules if not each.startswith(plugins)}, names_imported(text)
    )


def _load(name: str, source: str, namespace: dict[str, Any]) -> None:
    """Runs the source as a module, which is how Numba finds the rules again for cached code."""
    module, file = ModuleType(name), f"{name}.py"
    sys.modules[name] = module
    vars(module).update(namespace)
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), vars(module))
    vars(module)["answer"] = cached_kernel(module.answer, name, by_address=True)


def _namespace(strategy: Strategy, question: Question[Any, Any]) -> dict[str, Any]:
    rules = {f"rule_{n}": rule.function for n, rule in enumerate(strategy.rules[question])}
    readers = {each.__name__: each for each in (parameter, policy_tables_in, memory_in, weights_in)}
    return {**readers, "isnan": math.isnan, **rules}


def _source(strategy: Strategy, question: Question[Any, Any]) -> str:
    slots = list(strategy.parameters)
    calls = []
    for number, rule in enumerate(strategy.rules[question]):
        arguments = [
            f"{name}={_READERS[declared.kind].format(slots.index(name))}"
            for name, declared in rule.parameters.items()
        ]
        if rule.policy_tables_argument:
            arguments.append(
                f"{rule.policy_tables_argument}=policy_tables_in(values, {len(slots)})"
            )
        if rule.memory_argument:
            arguments.append(f"{rule.memory_argument}=memory_in(values, {len(slots) + 2})")
        if rule.weights_argument:
            arguments.append(f"{rule.weights_argument}=weights_in(values, {len(slots) + 4})")
        calls.append(f"rule_{number}({', '.join(['view', *arguments])})")
    if question.combine == "union":
        lines = [f"return {' | '.join(['0', *calls])}"]
    else:
        *earlier, last = calls or [str(PASS)]
        lines = []
        for call in earlier:
            lines += [f"given = {call}", f"if given != {PASS}: return given"]
        lines.append(f"return {last}")
    return "def answer(view, values):\n" + "".join(f"    {line}\n" for line in lines)
