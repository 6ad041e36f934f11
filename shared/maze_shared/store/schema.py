"""The store's tables, and the numbered migrations that add to them.

A migration only ever adds tables, and `user_version` stays 1, so a server of any release can go on
saving to the same file. Migrations are applied inside the caller's write transaction: they happen
whole or not at all, and only one of two servers finds them still to do. They are written for
SQLite, and `postgres.py` renames the types.
"""

FIRST_TABLES = (
    """CREATE TABLE races (
        id INTEGER PRIMARY KEY, replay TEXT NOT NULL UNIQUE, room TEXT NOT NULL,
        started TEXT NOT NULL, course TEXT NOT NULL, shortest INTEGER NOT NULL, seed INTEGER,
        options TEXT NOT NULL, standings TEXT NOT NULL)""",
    "CREATE INDEX races_by_start ON races (started)",
    """CREATE TABLE replays (
        race INTEGER PRIMARY KEY REFERENCES races ON DELETE CASCADE, file BLOB NOT NULL)""",
    """CREATE TABLE finishes (
        race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE, racer INTEGER NOT NULL,
        course TEXT NOT NULL, name TEXT NOT NULL, place INTEGER NOT NULL,
        time_ms INTEGER NOT NULL, PRIMARY KEY (race, racer)) WITHOUT ROWID""",
    "CREATE INDEX finishes_by_course ON finishes (course, time_ms, name)",
    "CREATE INDEX wins_by_name ON finishes (name, place) WHERE place = 1",
)

# Never change or reorder one that has been released.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE migrations (number INTEGER PRIMARY KEY)",
        """CREATE TABLE match_races (
            race INTEGER PRIMARY KEY REFERENCES races ON DELETE CASCADE, match_id TEXT NOT NULL,
            number INTEGER NOT NULL, races INTEGER NOT NULL)""",
    ),
    (
        # A player's id is a hash of its secret. A removed one has no name.
        """CREATE TABLE players (
            id TEXT PRIMARY KEY, name TEXT, bot INTEGER NOT NULL, mu REAL, sigma REAL,
            races INTEGER NOT NULL, wins INTEGER NOT NULL)""",
        "CREATE INDEX players_by_rating ON players (bot, mu)",
        # It refers to no race, so that pruning leaves it alone. One number is one pool in one race.
        """CREATE TABLE ledger (
            number INTEGER NOT NULL, player TEXT NOT NULL, place INTEGER NOT NULL,
            replay TEXT NOT NULL, started TEXT NOT NULL, rating INTEGER NOT NULL,
            change INTEGER NOT NULL, PRIMARY KEY (number, player)) WITHOUT ROWID""",
        "CREATE INDEX ledger_by_player ON ledger (player, number)",
        "CREATE INDEX ledger_by_replay ON ledger (replay)",
        """CREATE TABLE player_races (
            player TEXT NOT NULL, race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
            racer INTEGER NOT NULL, place INTEGER, time_ms INTEGER, racers INTEGER NOT NULL,
            public_from TEXT, PRIMARY KEY (player, race)) WITHOUT ROWID""",
        "CREATE INDEX player_races_by_race ON player_races (race)",
        """CREATE TABLE daily (
            date TEXT NOT NULL, player TEXT NOT NULL, began_ms INTEGER NOT NULL, time_ms INTEGER,
            moves INTEGER NOT NULL, PRIMARY KEY (date, player)) WITHOUT ROWID""",
        "CREATE TABLE hidden_names (name TEXT PRIMARY KEY)",
    ),
    (
        # These refer to no race either. `number` puts the matches in the order that they ended.
        """CREATE TABLE match_places (
            player TEXT NOT NULL, date TEXT NOT NULL, number INTEGER NOT NULL,
            match_id TEXT NOT NULL, place INTEGER NOT NULL, added INTEGER NOT NULL,
            PRIMARY KEY (player, date, number)) WITHOUT ROWID""",
        "CREATE INDEX match_places_by_match ON match_places (match_id)",
        "CREATE INDEX match_places_by_number ON match_places (number)",
        "CREATE INDEX daily_by_player ON daily (player, date)",
        # Worked out from `match_places` and `daily`, so that reading a table adds nothing up.
        """CREATE TABLE season_totals (
            player TEXT NOT NULL, month TEXT NOT NULL, points INTEGER NOT NULL,
            days INTEGER NOT NULL, PRIMARY KEY (player, month)) WITHOUT ROWID""",
        "CREATE INDEX season_totals_by_month ON season_totals (month, points)",
        "CREATE TABLE merged_players (other TEXT PRIMARY KEY, kept TEXT NOT NULL)",
    ),
    (
        # One row, which is made at random.
        "CREATE TABLE store_id (id TEXT PRIMARY KEY)",
        # Every stored race at a daily maze. The one that `daily` has by `began_ms` is the first
        # try, and the others are practice. It refers to no race, so that it outlasts pruning.
        """CREATE TABLE daily_tries (
            player TEXT NOT NULL, date TEXT NOT NULL, replay TEXT NOT NULL,
            began_ms INTEGER NOT NULL, shortest INTEGER NOT NULL, steps INTEGER,
            PRIMARY KEY (player, date, replay)) WITHOUT ROWID""",
        # A merge is here until all the ratings have been worked out again.
        "CREATE TABLE unrated_merges (other TEXT PRIMARY KEY)",
    ),
)

# The migration that added each of these.
MATCHES = 1
PLAYERS = 2
SEASONS = 3
IDENTITY = 4
DAILY_TRIES = 4
UNRATED_MERGES = 4

# What a copy of a store takes with it, with each table after those that it refers to.
COPIED_TABLES = (
    "races",
    "replays",
    "finishes",
    "match_races",
    "players",
    "ledger",
    "player_races",
    "daily",
    "hidden_names",
    "match_places",
    "season_totals",
    "merged_players",
    "daily_tries",
    "unrated_merges",
)

# Those with a `player` column, apart from the ledger, whose rows other people's ratings need.
PLAYER_TABLES = ("player_races", "daily", "daily_tries", "match_places", "season_totals")
