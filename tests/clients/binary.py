"""Where the tests find gradbook: at `$GRADBOOK`, or where `cargo xtask dist` puts it."""

import os
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
GRADBOOK = os.path.abspath(os.environ.get("GRADBOOK", REPOSITORY / "target/release/gradbook"))

# Only so that a fault fails and does not hang.
PATIENCE = 120
