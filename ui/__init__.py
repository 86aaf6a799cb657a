"""The ways in: the web app and the command line."""
