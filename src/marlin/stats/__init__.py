"""The statistics that grading and matches share. They know nothing of the game."""
