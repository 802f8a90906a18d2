"""Opens kept games as sessions, carries out what they have been sent, and keeps what follows."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from parlour.base import BadInput, worded
from parlour.games.contract import Advice
from parlour.tasks.plugins import authors_fault
from parlour.warehouse import Workspace
from parlour.web.core import Progress
from parlour.web.table.bot_games import BotGame
from parlour.web.table.kept_games import KeptGame, KeptGames, Kind
from parlour.web.table.offered_games import OfferedGames
from parlour.web.table.practice import Practice
from parlour.web.table.real_games import RealGame
from parlour.web.table.reviews import GameReview
from parlour.web.table.session import Session, Setting

_SESSIONS: Mapping[Kind, type[Session]] = {
    "play": BotGame,
    "real": RealGame,
    "review": GameReview,
    "practice": Practice,
}
_MOST_OPEN = 24


class Settled(NamedTuple):
    """A game with no action pending, as it is shown."""

    kept: KeptGame
    page: dict[str, Any]
    adviser: Callable[[], Advice | None] | None


class OpenGames:
    """The files are the truth. A session in memory only saves playing its game again."""

    def __init__(self, workspace: Workspace, games: OfferedGames) -> None:
        self.kept, self.games, self.workspace = KeptGames(workspace), games, workspace.root
        self._open: dict[str, tuple[Settled, Session]] = {}
        """The least recently changed come first."""
        self._locks: dict[str, threading.Lock] = {}

    def if_settled(self, kept: KeptGame) -> Settled | None:
        """Gives a game if that takes no work."""
        settled, _ = self._open.get(kept.id, (None, None))
        return settled if settled and settled.kept == kept else None

    def settled(self, id_: str, progress: Progress) -> Settled:
        """Opens a game if need be, and carries out its pending action. Both can take long."""
        with self._locks.setdefault(id_, threading.Lock()):
            kept = self.kept.read(id_)
            if settled := self.if_settled(kept):
                return settled
            session, refusal = self._session(kept, progress), kept.refusal
            if kept.pending is not None:
                try:
                    session.act(kept.pending, progress)
                except BadInput as error:
                    refusal = str(error)
                except Exception as error:  # Left pending, it would fail again at every visit.
                    refusal = authors_fault(error) or worded(error)
                    session = self._session(kept, progress)
            now = {"saved": session.saved(), "status": session.status(), "pending": None}
            new = kept.model_copy(update=now | {"refusal": refusal, "is_spare": session.is_spare})
            new = KeptGame.model_validate_json(new.model_dump_json())
            if new != kept:
                self.kept.replace(kept, new)
            settled = Settled(new, session.page(), session.adviser())
            self._open[id_] = settled, session
            for oldest in list(self._open)[:-_MOST_OPEN]:
                self._open.pop(oldest, None)
            return settled

    def _session(self, kept: KeptGame, progress: Progress) -> Session:
        """Takes the session out of memory, so that one whose action fails is not used again."""
        before, session = self._open.pop(kept.id, (None, None))
        if before and session and before.kept.saved == kept.saved:
            return session
        game = self.games.named(kept.game)
        setting = Setting(game=game, workspace=self.workspace, others=self.kept.all)
        return _SESSIONS[kept.kind](setting, kept.saved, progress)
