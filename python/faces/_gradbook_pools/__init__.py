"""Pools and executors for an interpreter with one thread. A task runs in the caller, as it is handed over."""
