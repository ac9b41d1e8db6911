"""`python -m tfate.train`, which is `tfate train`."""

import sys

from tfate.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
