"""Who may come in: staff accounts, guests, web sessions and rate limits."""
