"""Decides from a reading which tools to call and what to ask. With the templates, it is the built-in model."""
