"""Runs `scorepad.play` tables for requests: scheduling, presence, and the two stores."""
