"""The base class of a game's options."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict


class Rules(BaseModel):
    """A game's options. Each field is a sweep key and a column, and needs a description.

    Give limits with `Field(ge=, le=)` and choices with `Literal`, so that errors can quote them.
    A validator that relates two fields raises `ValueError` with a sentence that names the limit.
    A game for more than one has a field named `players`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @property
    def seat_count(self) -> int:
        return getattr(self, "players", 1)


RulesT = TypeVar("RulesT", bound=Rules)
