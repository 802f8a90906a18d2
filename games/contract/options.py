"""The base class of a game's options."""

from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from parlour.base import AddedLater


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

    @classmethod
    def added_later(cls) -> dict[str, Any]:
        """The default of each option that is marked `AddedLater`."""
        fields = {k: f for k, f in cls.model_fields.items() if AddedLater.is_among(f.metadata)}
        for name, field in fields.items():
            if field.default_factory or field.is_required():
                raise TypeError(f"{cls.__name__}.{name} is AddedLater, so needs a plain default.")
        return {name: field.default for name, field in fields.items()}

    def notable(self, always: Collection[str] = ("players",)) -> dict[str, Any]:
        """Gives the options in `always`, and each other one that is not at its default."""
        values = self.model_dump()
        return {
            key: values[key]
            for key, field in type(self).model_fields.items()
            if key in always
            or values[key] != field.get_default(call_default_factory=True, validated_data=values)
        }

    def stated(self) -> dict[str, Any]:
        """The options that go into `params`: all but those added later and left at the default."""
        unstated = self.added_later().items()
        return {k: v for k, v in self.model_dump().items() if (k, v) not in unstated}


RulesT = TypeVar("RulesT", bound=Rules)
