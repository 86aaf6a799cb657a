"""Keeping personal data out of model requests, logs and traces."""
