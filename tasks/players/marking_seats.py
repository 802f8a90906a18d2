"""Marks the seat that is being asked, so that a crash, a hang or a print is put down to it."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from parlour.games.agents import Chooser, StateSeats
from parlour.games.compiler import Answer, Answers, Player, Question, View
from parlour.tasks.players.observing import NOBODY, asked


class MarkingSeats(StateSeats):
    """Marks plug-ins' seats in `asked`. A mark outlasts an answer, which the engine then checks."""

    def __init__(self, players: Sequence[Player], *, interpreted: bool, marks_rules: bool) -> None:
        """Unless it `marks_rules`, it leaves an engine's own questions at their full speed."""
        super().__init__(players, interpreted=interpreted)
        self._marks_rules = marks_rules
        self._marks = [seat if each.origin else NOBODY for seat, each in enumerate(players)]
        self._detours: dict[bytes, np.ndarray[Any, Any]] = {}
        """What compiled code reads on its way to the seats, which must live as long as they do."""

    @cached_property
    def choosers(self) -> Sequence[Chooser]:
        usual = zip(self._marks, super().choosers, strict=True)
        return [own if mark == NOBODY else partial(_during, mark, own) for mark, own in usual]

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        usual: Any = super().answers(question)
        if not self._marks_rules:
            return cast(Answers[View, Answer], usual)
        if self.interpreted:
            return [partial(_after, *each) for each in zip(self._marks, usual, strict=True)]
        if (key := usual.tobytes()) not in self._detours:
            word = [asked.word.ctypes.data] * len(usual)
            columns = usual["code"], usual["parameters"], word, self._marks
            self._detours[key] = np.column_stack(columns).astype(np.int64, order="C")
        usual["code"] = _detour(question)[0]
        usual["parameters"] = [row.ctypes.data for row in self._detours[key]]
        return cast(Answers[View, Answer], usual)


def _during(mark: int, choose: Chooser, *asked_of_it: Any) -> str:
    asked.word[0] = mark
    move = choose(*asked_of_it)
    asked.word[0] = NOBODY
    return move


def _after(mark: int, answer: Callable[[View], Answer], view: View) -> Answer:
    asked.word[0] = mark
    return answer(view)


@cache
@global_compiler_lock  # type: ignore[untyped-decorator]
def _detour(question: Question[Any, Any]) -> tuple[int, object]:
    """Compiles an answer that stores a mark and calls the real one. Gives its address and owner.

    In place of the address of its parameters it is given that of four words: the real answer's code
    and parameters, where to store the mark, and the mark.
    """
    context, signature = cpu_target.target_context, question.signature
    context.refresh()
    kind = context.call_conv.get_function_type(signature.return_type, signature.args)
    module = context.create_module(name := f"parlour_marking_{id(question)}")
    function = ir.Function(module, kind, name)
    builder, (*others, place) = ir.IRBuilder(function.append_basic_block()), function.args
    words = builder.inttoptr(place, place.type.as_pointer())
    code, parameters, word, mark = (
        builder.load(builder.gep(words, [place.type(n)])) for n in range(4)
    )
    builder.store(mark, builder.inttoptr(word, place.type.as_pointer()))
    builder.ret(builder.call(builder.inttoptr(code, kind.as_pointer()), [*others, parameters]))
    library = context.codegen().create_library(name)
    library.add_ir_module(module)
    return library.get_pointer_to_function(name), library
