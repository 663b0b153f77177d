"""Writers of rows in each file format, and of games in each layout."""

import csv
import io
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from scorepad.spades.bids import BLIND_NIL, NIL, compute_contract, format_bid, is_nil
from scorepad.spades.game import Game, Hand
from scorepad.spades.seating import build_sides
from scorepad.spades.sheet import compute_sheet

NAMES = ["Ana", "Ben", "Cy", "José", "Søren", "Mary Jo", "O’Neil", "Bill"]


def make_random_hand(rng):
    seats = rng.choices(range(4), [rng.random() + 0.2 for _ in range(4)], k=13)
    tricks = [seats.count(seat) for seat in range(4)]
    bids = [min(6, max(1, count - rng.choice([0, 0, 1, 1, -1]))) for count in tricks]
    if min(tricks) < 2 and rng.random() < 0.6:
        bids[tricks.index(min(tricks))] = rng.choice([NIL, NIL, BLIND_NIL])
    return Hand(*((tuple(values[::2]), tuple(values[1::2])) for values in (bids, tricks)))


def make_random_games(rng):
    """Return one to four games among the same partners, played to their end or for 30 hands."""
    sides, started = build_sides(rng.sample(NAMES, 4), True), datetime(2026, 9, 4, tzinfo=UTC)
    played = []
    for _ in range(rng.randint(1, 4)):
        started += timedelta(days=rng.choice([0, 1, 7]))
        game = Game(sides, started)
        while not compute_sheet(game).ending and len(game.hands) < 30:
            game = replace(game, hands=(*game.hands, make_random_hand(rng)))
        played.append(game)
    return played


def write_csv(sheets, delimiter=",", encoding="utf-8"):
    (rows,) = sheets.values()
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def write_xlsx(sheets, stray_cell=None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        worksheet = workbook.create_sheet(name)
        for row in rows:
            worksheet.append(row)
        if stray_cell:
            worksheet[stray_cell] = "x"
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def write_ods(sheets, stray_cell=None):
    document = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        document.spreadsheet.addElement(table := Table(name=name))
        for row in rows:
            table.addElement(table_row := TableRow())
            for value in row or [None]:
                table_row.addElement(_build_ods_cell(value))
        # As LibreOffice pads a sheet, or with a value in its last cell.
        table.addElement(padding := TableRow(numberrowsrepeated=1_000_000))
        padding.addElement(TableCell(numbercolumnsrepeated=1000))
        if stray_cell:
            padding.addElement(_build_ods_cell("x"))
    document.write(content := io.BytesIO())
    return content.getvalue()


def _build_ods_cell(value):
    match value:
        case None:
            return TableCell()
        case bool():
            return TableCell(valuetype="boolean", booleanvalue=str(value).lower())
        case int() | float():
            return TableCell(valuetype="float", value=value)
        case datetime():
            return TableCell(valuetype="date", datevalue=value.isoformat())
    cell = TableCell(valuetype="string")
    cell.addElement(P(text=value))
    return cell


# Each layout takes a partnership game and one of its lines, and returns that hand's rows as dicts.


def _iter_players(game, line):
    """Yield each seat's side index, name, bid and tricks."""
    for seat, name in enumerate(game.players):
        side, index = game.locate_seat(seat)
        yield side, name, line.hand.bids[side][index], line.hand.tricks[side][index]


def _write_by_player(game, line):
    players = _iter_players(game, line)
    cells = ({f"{name} bid": format_bid(bid), f"{name} books": n} for _, name, bid, n in players)
    return [{heading: value for item in cells for heading, value in item.items()}]


def _write_bids_then_tricks(game, line):
    (row,) = _write_by_player(game, line)
    return [dict(sorted(row.items(), key=lambda item: item[0].endswith("books")))]


def _write_pair_cells(game, line):
    return [{name: f"{format_bid(bid)}/{n}" for _, name, bid, n in _iter_players(game, line)}]


def _write_blind_flags(game, line):
    row = {}
    for _, name, bid, tricks in _iter_players(game, line):
        row[f"{name} Bet"] = 0 if is_nil(bid) else bid
        row |= {f"{name} Blind": bid == BLIND_NIL, f"{name} Won": tricks}
    return [row]


def _write_teams_in_headings(game, line):
    row = {}
    for side, players in enumerate(side.players for side in game.sides):
        for index, name in enumerate(players):
            owner = f"Team {side + 1} Player {index + 1}"
            row |= {owner: name, f"{owner} Bid": format_bid(line.hand.bids[side][index])}
            row[f"{owner} Tricks"] = line.hand.tricks[side][index]
    return [row]


def _write_nil_columns(game, line):
    row = {}
    for side, (bids, tricks) in enumerate(zip(line.hand.bids, line.hand.tricks, strict=True)):
        team, names = game.get_side_name(side), game.sides[side].players
        nil = next((index for index, bid in enumerate(bids) if is_nil(bid)), None)
        row |= {f"{team} bid": compute_contract(bids), f"{team} got": sum(tricks)}
        row[f"{team} nil"] = None if nil is None else names[nil]
        row[f"{team} blind"] = "x" if BLIND_NIL in bids else None
        row[f"{team} nil got"] = None if nil is None else tricks[nil]
        row[f"{team} score"] = line.standings[side].score
    return [row]


def _write_row_per_player(game, line):
    players = list(_iter_players(game, line))
    return [
        {"Player": name, "Team": f"Team {side + 1}", "Bid": format_bid(bid), "Tricks": tricks}
        for side, name, bid, tricks in players[(line.number - 1) % 4 :]
        + players[: (line.number - 1) % 4]
    ]


def _write_row_per_team(game, line):
    return [
        {
            "Team": game.get_side_name(side),
            "Bid": "+".join(map(format_bid, line.hand.bids[side])),
            "Made": "+".join(map(str, line.hand.tricks[side])),
            "Total": line.standings[side].score,
        }
        for side in (0, 1)
    ]


def _write_points(game, line):
    return [{f"{game.get_side_name(side)} points": line.scores[side].points for side in (0, 1)}]


def _write_totals(game, line):
    return [{game.get_side_name(side): line.standings[side].score for side in (0, 1)}]


def _write_final_scores(game, line):
    names = {"Home": game.get_side_name(0), "Away": game.get_side_name(1)}
    row = names | {"Home score": line.standings[0].score, "Away score": line.standings[1].score}
    return [row] if line.number == len(game.hands) else []


LAYOUTS = {
    "by player": _write_by_player,
    "bids then tricks": _write_bids_then_tricks,
    "pair cells": _write_pair_cells,
    "blind flags": _write_blind_flags,
    "teams in headings": _write_teams_in_headings,
    "nil columns": _write_nil_columns,
    "row per player": _write_row_per_player,
    "row per team": _write_row_per_team,
    "points": _write_points,
    "totals": _write_totals,
    "final scores": _write_final_scores,
}


def build_rows(layout, games):
    """Return the header and rows of `games` in `layout`. Games are numbered from 1 each night."""
    rows, days = [], []
    for game in games:
        days.append(day := game.started.replace(tzinfo=None, hour=0, minute=0))
        for line in compute_sheet(game).lines:
            labels = {"Date": day, "Game": days.count(day), "Hand": line.number}
            if layout == "final scores":
                del labels["Hand"]
            rows += [labels | row for row in LAYOUTS[layout](game, line)]
    return [list(rows[0]), *(list(row.values()) for row in rows)]
