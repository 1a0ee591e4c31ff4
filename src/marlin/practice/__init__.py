"""Practice: puzzles, and drills of one's mistakes and repertoire. The commands and the web board share it."""
