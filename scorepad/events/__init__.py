"""Events: a roster, a format and its games. Lineups, schedules and standings, all pure."""
