"""The earlier formats of the progress file."""

UPGRADES = {
    1: (
        "ALTER TABLE drills ADD connect INTEGER NOT NULL DEFAULT 4",
        "ALTER TABLE drills ADD cylinder INTEGER NOT NULL DEFAULT 0",
    ),
    2: ("ALTER TABLE attempts ADD token TEXT",),
}
"""For each format, the statements that make the next one of it."""
