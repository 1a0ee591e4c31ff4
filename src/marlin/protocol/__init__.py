"""The engine's text protocol: `session` runs the commands that `inbox` reads."""
