"""The store: results, players, ratings and tables, in SQLite or PostgreSQL."""
