"""Decides which tools to call and what to ask. With the templates, this is the built-in model."""
