"""`!command` and the magics like it: the system's shell natively, and a small one of our own in a browser."""
