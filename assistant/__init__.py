"""The conversation manager, its guards and its models."""
