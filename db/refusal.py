"""How a rule says no."""

from prompts import say


class Refusal(Exception):
    """`code` names a sentence in `prompts/*/refusals.toml`, and `details` fill it in."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def sentence(self, language: str) -> str:
        return say(language, f"refusals.{self.code}", **self.details)
