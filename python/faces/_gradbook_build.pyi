"""What python/sources.rs learns of the machine that builds gradbook."""

# The built-in default of that machine's pip. Empty if it had none.
DEFAULT_INDEX: str
