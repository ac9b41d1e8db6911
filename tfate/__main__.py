"""`python -m tfate` is the `tfate` command."""

import sys

from tfate.cli import main

if __name__ == "__main__":
    sys.exit(main())
