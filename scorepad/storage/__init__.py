"""Persistence in SQLite: games, their change log, aggregates, keys and backups."""
