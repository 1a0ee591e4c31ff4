"""``python -m marlin``."""

from marlin.cli import main

if __name__ == "__main__":
    main()
