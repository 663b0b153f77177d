"""The database schema, as migrations. A released migration never changes, nor does its `name`."""

import json
from itertools import groupby
from operator import itemgetter

from sqlite_utils import Database, Migrations

# "SPAD", in the file's header: identifies a Scorepad database.
APPLICATION_ID = 0x53504144

MIGRATIONS = Migrations("scorepad")


@MIGRATIONS(name="games_and_their_entries")
def create_initial_schema(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.executescript("""
        CREATE TABLE games (
            number INTEGER PRIMARY KEY,  -- orders games that started at the same time
            id TEXT NOT NULL UNIQUE,
            series TEXT NOT NULL,      -- the id of the first game in a run of rematches
            round INTEGER NOT NULL,    -- this game's place in that run
            version INTEGER NOT NULL,  -- microseconds; rises with every change
            deleted INTEGER NOT NULL DEFAULT 0,
            score_key TEXT NOT NULL,
            watch_key TEXT NOT NULL,
            arrived_as BLOB NOT NULL,  -- its first fingerprint, which outlasts corrections
            fingerprint BLOB NOT NULL, -- this and the next three follow from the document
            started REAL NOT NULL,
            finished INTEGER NOT NULL,
            summary TEXT NOT NULL,
            pad TEXT NOT NULL,         -- hand ids and the table's keypad settings
            document TEXT NOT NULL,    -- the game file
            UNIQUE (series, round)
        );
        CREATE INDEX games_by_date ON games (started) WHERE deleted = 0;
        CREATE INDEX games_by_state ON games (finished, started) WHERE deleted = 0;
        CREATE INDEX games_in_play ON games (finished, version) WHERE deleted = 0;
        CREATE INDEX games_deleted ON games (started) WHERE deleted = 1;

        CREATE TABLE entries (
            number INTEGER PRIMARY KEY,
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            id TEXT NOT NULL,
            made REAL NOT NULL,
            undoable INTEGER NOT NULL,
            corrects INTEGER NOT NULL,
            changes TEXT NOT NULL,
            UNIQUE (game_id, id)
        );
        CREATE INDEX entries_to_undo ON entries (game_id, number) WHERE undoable;
        CREATE INDEX entries_that_correct ON entries (game_id, number) WHERE corrects;

        CREATE TABLE presets (
            identity TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            rules TEXT NOT NULL
        );

        -- The ledger: all that is below follows from the games that are not deleted.
        CREATE TABLE players (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, since links hold it
            identity TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL,
            seats INTEGER NOT NULL DEFAULT 0,      -- games sat in, finished or not
            games INTEGER NOT NULL DEFAULT 0,      -- games won or lost
            wins INTEGER NOT NULL DEFAULT 0,
            streak INTEGER NOT NULL DEFAULT 0,     -- below zero for losses
            best_streak INTEGER NOT NULL DEFAULT 0,
            tally TEXT NOT NULL DEFAULT '[]'
        );

        CREATE TABLE seats (
            player INTEGER NOT NULL REFERENCES players (id),
            started REAL NOT NULL,
            game INTEGER NOT NULL REFERENCES games (number),
            finished INTEGER NOT NULL,
            side INTEGER,  -- this and the next are null unless the player won or lost the game
            won INTEGER,
            tally TEXT NOT NULL,
            PRIMARY KEY (player, started, game)
        ) WITHOUT ROWID;
        CREATE INDEX seats_by_game ON seats (game);
        CREATE INDEX seats_by_state ON seats (player, finished, started, game, won);

        CREATE TABLE meetings (
            player INTEGER NOT NULL REFERENCES players (id),
            partners INTEGER NOT NULL,
            other INTEGER NOT NULL REFERENCES players (id),
            games INTEGER NOT NULL,
            wins INTEGER NOT NULL,  -- the player's
            PRIMARY KEY (player, partners, other)
        ) WITHOUT ROWID;

        CREATE TABLE feats (
            game INTEGER NOT NULL REFERENCES games (number),
            kind TEXT NOT NULL,
            amount INTEGER NOT NULL,
            holder TEXT NOT NULL,
            started REAL NOT NULL,
            PRIMARY KEY (game, kind)
        ) WITHOUT ROWID;
        CREATE INDEX feats_by_amount ON feats (kind, amount DESC, started);
    """)


@MIGRATIONS(name="import_log")
def create_import_log(db: Database) -> None:
    db.executescript("""
        CREATE TABLE imports (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, since an Undo button holds it
            source INTEGER NOT NULL,     -- the id of the first import of the same sheet or file
            imported REAL NOT NULL,
            file_name TEXT NOT NULL,
            name TEXT NOT NULL,          -- this and the next three identify the source
            sheet TEXT NOT NULL,
            headings TEXT NOT NULL,
            first_row TEXT NOT NULL,
            options TEXT NOT NULL,       -- the mapping, rules and other choices
            section_keys TEXT NOT NULL   -- what it added besides games, by archive section
        );

        CREATE TABLE imported_games (
            import INTEGER NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            action TEXT NOT NULL,
            fingerprint BLOB NOT NULL,   -- this and the next two describe the file's copy
            started TEXT,
            hand_count INTEGER NOT NULL,
            replaced_document TEXT,
            PRIMARY KEY (import, game_id)
        ) WITHOUT ROWID;
        CREATE INDEX imported_games_by_game ON imported_games (game_id);
    """)


@MIGRATIONS(name="preferences")
def create_preferences(db: Database) -> None:
    db.execute("CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)")


@MIGRATIONS(name="events")
def create_events(db: Database) -> None:
    """Add events, and make one of each existing series of rematches."""
    db.executescript("""
        CREATE TABLE events (
            id TEXT PRIMARY KEY,       -- the `series` of its games
            format TEXT NOT NULL,
            version INTEGER NOT NULL,  -- microseconds; rises with every change
            started REAL NOT NULL,
            finished INTEGER NOT NULL,
            document TEXT NOT NULL
        );
        CREATE INDEX events_by_version ON events (version);

        -- A cache: every player's rating after a season's games up to (started, game).
        CREATE TABLE rating_checkpoints (
            season TEXT NOT NULL,
            started REAL NOT NULL,
            game INTEGER NOT NULL,
            ratings TEXT NOT NULL,
            PRIMARY KEY (season, started, game)
        );
        CREATE INDEX seats_by_date ON seats (started, game);
    """)
    rows = db.execute(
        """SELECT series, id, version, started, json_array_length(summary, '$.players')
           FROM games WHERE series IN (SELECT series FROM games WHERE round > 1)
           ORDER BY series, round"""
    ).fetchall()
    for series, group in groupby(rows, key=itemgetter(0)):
        _, game_ids, versions, start_times, seat_counts = zip(*group, strict=True)
        # The games' names identify named players. Unnamed ones are taken to keep their seats.
        seats = list(range(seat_counts[0]))
        document = {
            "format": "winners-stay",
            "entrants": [{"players": [None]} for _ in seats],
            "matches": [{"entrants": seats, "game": game_id} for game_id in game_ids],
        }
        db.execute(
            "INSERT INTO events VALUES (?, 'winners-stay', ?, ?, 0, ?)",
            [series, max(versions), min(start_times), json.dumps(document)],
        )


@MIGRATIONS(name="kept_hands")
def create_kept_hands(db: Database) -> None:
    db.execute("""
        CREATE TABLE kept_hands (
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            hand_id INTEGER NOT NULL,
            player INTEGER NOT NULL,  -- the seat before any swap
            cards TEXT NOT NULL,
            advice TEXT NOT NULL,     -- JSON: the bid, the partner's share, the expected points
            PRIMARY KEY (game_id, hand_id, player)
        ) WITHOUT ROWID
    """)


@MIGRATIONS(name="card_tables")
def create_card_tables(db: Database) -> None:
    db.executescript("""
        CREATE TABLE card_tables (
            game_id TEXT PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE,
            revision INTEGER NOT NULL,  -- microseconds; increases with every change
            due_at REAL,                -- when the next bot move, timeout or deal is due
            document TEXT NOT NULL      -- scorepad.play.table.Table
        );

        CREATE TABLE table_seats (
            game_id TEXT NOT NULL REFERENCES card_tables (game_id) ON DELETE CASCADE,
            seat INTEGER NOT NULL,
            key TEXT NOT NULL,
            watch_key TEXT NOT NULL,  -- `key` is valid only while the game has this watch key
            PRIMARY KEY (game_id, seat)
        ) WITHOUT ROWID;
    """)


@MIGRATIONS(name="merges")
def create_merges(db: Database) -> None:
    db.execute("""
        CREATE TABLE merges (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, since an Undo button holds it
            player INTEGER NOT NULL REFERENCES players (id) ON DELETE CASCADE,
            old_name TEXT NOT NULL,   -- of the player who was merged into `player`
            game_ids TEXT NOT NULL,   -- JSON: the games that had `old_name`
            entrants TEXT NOT NULL    -- JSON: [event id, roster index] of the entrants that had it
        )
    """)
