"""The table's routes. A POST only notes an action: the GET that follows waits for its work."""

import inspect
import secrets
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Template
from starlette.responses import PlainTextResponse, Response

from parlour.advice import advice_for
from parlour.base import BadInput, WorkFailed, decoded, digest, heading_of
from parlour.games.contract import Advice
from parlour.reports import page_templates
from parlour.web.core import NotFound, Site, Visit, route
from parlour.web.table.bot_games import new_bot_game
from parlour.web.table.kept_games import MOST_KEPT, KeptGame, Kind
from parlour.web.table.offered_games import OfferedGame, OfferedGames
from parlour.web.table.open_games import OpenGames, Settled
from parlour.web.table.real_games import new_real_game
from parlour.web.table.reviews import MOST_BYTES, new_review
from parlour.web.table.session import advice_sheet

_WAITING: Mapping[Kind, str] = {
    "play": "The bots are getting ready",
    "real": "Taking the game up",
    "review": "Judging moves",
    "practice": "Looking for a position",
}
_SECONDS_FOR_ADVICE = 1.0
"""A page whose advice takes longer is sent without it, and asks again."""


def list_games(visit: Visit, template: str) -> Response:
    return _page(visit, template, kept_games=_table(visit.site).kept.all(), most_kept=MOST_KEPT)


def set_up_play(visit: Visit) -> Response:
    game = _game(visit)
    return _set_up(visit, "play", lambda fields: (game, new_bot_game(game, fields)), game=game)


def set_up_real_game(visit: Visit) -> Response:
    game, workspace = _game(visit), visit.site.workspace.root
    if not game.can_be_followed:
        raise NotFound(f"a real game of {game.title} cannot be followed.")
    return _set_up(
        visit, "real", lambda fields: (game, new_real_game(game, fields, workspace)), game=game
    )


def set_up_review(visit: Visit) -> Response:
    table = _table(visit.site)

    def begun(fields: Mapping[str, str]) -> tuple[OfferedGame, dict[str, Any]]:
        return new_review(table.games, fields.get("game", ""), fields.get("text", ""))

    return _set_up(visit, "review", begun, kept_games=table.kept.all(), most_bytes=MOST_BYTES)


def read_upload(visit: Visit) -> Response:
    """Answers a file's bytes with their text."""
    if len(visit.body) > MOST_BYTES:
        return PlainTextResponse(f"A record has at most {MOST_BYTES:,} bytes.", 413)
    try:
        return PlainTextResponse(decoded(visit.body))
    except BadInput as error:
        return PlainTextResponse(f"The file cannot be read: {error}", 400)


def start_practice(visit: Visit) -> Response:
    """Each game has one practice, whose score goes on."""
    return _added(visit, "practice", _game(visit), {}, "")


def advise_on_position(visit: Visit) -> Response:
    game, fields = _game(visit), dict(visit.query)
    found: Advice | str | None = None
    if fields:
        keys = game.checked(fields, game.position_keys)
        advise = partial(advice_for, game.written, keys, visit.site.workspace.root)
        key = "position", game.name, *keys.items()
        found = visit.awaited(key, "Valuing the moves", lambda _: _or_why_not(advise))
    return _page(visit, "position", game=game, fields=fields, **_shown(found))


def show_game(visit: Visit) -> Response:
    kept, page, adviser = _settled(visit)
    game = _table(visit.site).games.named(kept.game)
    advice = _shown(None)
    if adviser and (kept.kind == "real" or visit.query.get("hint") == str(kept.version)):
        key = "advice", kept.id, kept.changed
        work = visit.site.background.start(key, "Advice", lambda _: _or_why_not(adviser))
        has_ended = work.ends_within(_SECONDS_FOR_ADVICE)
        advice = _shown(work.result()) if has_ended else advice | {"advising": work}
    drawing = _drawing(Path(inspect.getfile(type(game.simulation))).parent)
    return _page(
        visit, kept.kind, **advice | {"kept": kept, "game": game, "drawing": drawing} | page
    )


def act_in_game(visit: Visit) -> Response:
    """Several fields named `move` are the parts of one move."""
    id_, action = visit.path["id"], dict(visit.form)
    if "move" in action:
        action["move"] = ", ".join(filter(None, visit.form.getlist("move")))
    version = action.pop("version", "")
    is_sent = _table(visit.site).kept.send(id_, version, action)
    return visit.redirect(f"/table/games/{id_}" + "?stale=1" * (not is_sent))


def review_game(visit: Visit) -> Response:
    kept, text = _written(visit)
    game, saved = new_review(_table(visit.site).games, kept.game, text)
    return _added(visit, "review", game, saved | {"is_copy": True}, text)


def download_game(visit: Visit) -> Response:
    kept, text = _written(visit)
    name = f"{kept.kind}-{kept.changed:%Y-%m-%d}.{'json' if text.startswith('{') else 'txt'}"
    return PlainTextResponse(text, headers={"Content-Disposition": f"attachment; filename={name}"})


def delete_game(visit: Visit) -> Response:
    _table(visit.site).kept.delete(visit.path["id"])
    return visit.redirect("/table/games")


def _set_up(
    visit: Visit,
    kind: Kind,
    begun: Callable[[dict[str, str]], tuple[OfferedGame, dict[str, Any]]],
    **values: object,
) -> Response:
    """Shows a form, or begins its game. A form that is refused is shown again as it was filled."""
    fields, refusal = dict(visit.form), ""
    if visit.request.method == "POST":
        once = fields.pop("once", None) or secrets.token_hex(8)
        try:
            return _added(visit, kind, *begun(fields), f"{once} {fields}")
        except BadInput as error:
            refusal = str(error)
    return _page(visit, f"new_{kind}", fields=fields, refusal=refusal, **values)


def _added(
    visit: Visit, kind: Kind, game: OfferedGame, saved: dict[str, Any], mark: str
) -> Response:
    """Keeps a new game and goes to it. The same mark leads to the same game again."""
    id_, is_spare = digest(kind, game.name, mark), kind == "play"  # Until it has been dealt.
    kept = KeptGame(id=id_, kind=kind, game=game.name, saved=saved, is_spare=is_spare)
    _table(visit.site).kept.add(kept)
    return visit.redirect(f"/table/games/{kept.id}")


def _settled(visit: Visit) -> Settled:
    table = _table(visit.site)
    kept = table.kept.read(visit.path["id"])
    title = "The bots are thinking" if kept.kind == "play" and kept.version else _WAITING[kept.kind]
    return table.if_settled(kept) or visit.awaited(
        ("game", kept.id, kept.changed), title, partial(table.settled, kept.id), keep=False
    )


def _written(visit: Visit) -> tuple[KeptGame, str]:
    kept, page, _ = _settled(visit)
    if "text" not in page:
        raise NotFound("practice leaves no record.")
    return kept, page["text"]


def _or_why_not(advise: Callable[[], Advice | None]) -> Advice | str | None:
    try:
        return advise()
    except (BadInput, WorkFailed) as error:
        return str(error)


def _shown(found: Advice | str | None) -> dict[str, Any]:
    """Gives the values for `advice.html`."""
    advice = None if isinstance(found, str) else found
    values = {"advice": advice, "advice_sheet": advice and advice_sheet(advice), "advising": None}
    return values | {"no_advice": "" if advice else found}


def _page(visit: Visit, template: str, **values: Any) -> Response:
    games = {game.name: game for game in _table(visit.site).games}
    shared = {"games": games, "once": secrets.token_hex(8), "heading_of": heading_of}
    return visit.page(f"table/{template}.html", 200, **shared | values)


def _game(visit: Visit) -> OfferedGame:
    return _table(visit.site).games.named(visit.path["game"])


@cache
def _table(site: Site) -> OpenGames:
    return OpenGames(site.workspace, OfferedGames(site.offers))


@cache
def _drawing(folder: Path) -> Template:
    """Gives the `board.html` in a game's folder, or else the plain board."""
    templates, file = page_templates("parlour.web"), folder / "board.html"
    if file.is_file():
        return templates.from_string(file.read_text(encoding="utf-8"))
    return templates.get_template("table/plain_board.html")


_FORM = ("GET", "POST")
ROUTES = [
    route("/table", lambda visit: list_games(visit, "games_to_play")),
    route("/table/play/{game}", set_up_play, _FORM),
    route("/table/real", lambda visit: list_games(visit, "games_to_follow")),
    route("/table/real/{game}", set_up_real_game, _FORM),
    route("/table/position/{game}", advise_on_position),
    route("/table/review", set_up_review, _FORM),
    route("/table/review/upload", read_upload, ["POST"]),
    route("/table/practice", lambda visit: list_games(visit, "games_to_practise")),
    route("/table/practice/{game}", start_practice, ["POST"]),
    route("/table/games", lambda visit: list_games(visit, "kept_games")),
    route("/table/games/{id}", show_game),
    route("/table/games/{id}", act_in_game, ["POST"]),
    route("/table/games/{id}/review", review_game),
    route("/table/games/{id}/record", download_game),
    route("/table/games/{id}/delete", delete_game, ["POST"]),
]
