"""Long jobs that resume after a crash and can run on a cluster: building books, labelling files."""
