"""Making proofs: the solver finds the outcome, and guides the choice of a small strategy for it."""
