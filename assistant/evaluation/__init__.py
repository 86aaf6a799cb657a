"""Measures a model on scripted conversations and labelled messages. Code does all the judging."""
