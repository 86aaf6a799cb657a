"""The parts. Each has a `run()` that yields tables and targets."""
