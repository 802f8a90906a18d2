"""Prints what several commands end with: findings, and policies in words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from parlour.base import print_sheet, say, wrapped

if TYPE_CHECKING:
    from parlour.warehouse import Workspace


def show_findings(texts: Sequence[str]) -> None:
    if texts:
        say("\n\n".join(map(wrapped, texts)))


def show_policies(workspace: Workspace, config_ids: Sequence[str] | None) -> None:
    from parlour.results import catalog
    from parlour.results.policies import policy_sheets
    from parlour.warehouse.snapshot import reading

    for sheet in reading(workspace, catalog(), partial(policy_sheets, config_ids=config_ids)):
        print_sheet(sheet)
