"""The summary that listings show. It is derived from a game and stored with it, by field name."""

from dataclasses import dataclass

from scorepad.storage.record import GameRecord


@dataclass(frozen=True)
class GameSummary:
    names: tuple[str, ...]  # of the sides
    players: tuple[str | None, ...]  # by seat, after the last takeover
    scores: tuple[int, ...]
    winner: int | None
    hands: int
    online: bool = False
    has_bots: bool = False


def summarize_game(record: GameRecord) -> GameSummary:
    game, sheet = record.game, record.sheet
    players = sheet.upcoming.players
    return GameSummary(
        names=tuple(game.get_side_name(side, players) for side in range(len(game.sides))),
        players=players,
        scores=tuple(standing.score for standing in sheet.standings),
        winner=sheet.winner,
        hands=len(sheet.scored_lines),
        online=game.online,
        has_bots=bool(game.bot_seats),
    )
