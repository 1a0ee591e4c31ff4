"""Long solves: one position split into bounded tasks, with a checkpoint."""
