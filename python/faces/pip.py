"""For `python -m pip` and `pip.main`."""

import sys

from _gradbook_pip import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
