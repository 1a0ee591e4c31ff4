"""For people who solve boards: long solves, proofs, and experiments on the search."""
