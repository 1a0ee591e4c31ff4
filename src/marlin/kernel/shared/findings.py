"""The words of a finding, as the kernel reads and writes it. The first two are its position's key."""

LOWER, UPPER, NODES, WORDS = range(2, 6)
