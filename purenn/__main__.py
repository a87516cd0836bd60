"""`python -m purenn`: the command line, with nothing to install."""

import sys

from purenn.cli import main

if __name__ == "__main__":
    sys.exit(main())
