"""Lets a streamed reply through a sentence at a time, up to the first that the facts don't bear out."""

import re
from collections import Counter

from assistant.reply_check import amounts, claims, dates, identifiers, markup, prose, statuses
from assistant.reply_check.facts import Facts
from assistant.reply_check.knowledge import Knowledge
from assistant.reply_check.sentence import Mention, Sentence
from assistant.reply_check.stream import Sentences, WithoutThinking
from assistant.reply_check.subjects import topic_after

MAX_LENGTH = 2000
_MAX_REPEATS = 2


class ReplyCheck:
    """One for each model round. `fault` says why the reply was stopped, if it was."""

    def __init__(self, facts: Facts) -> None:
        self.fault: str | None = None
        self.states_facts = False
        self._known = Knowledge(facts)
        self._visible = WithoutThinking()
        self._sentences = Sentences()
        self._length = 0
        self._topic: Mention | None = None
        self._seen: Counter[tuple[str, str | None]] = Counter()
        self.has_passed_any = False
        self._held_spacing: str | None = None  # what stood before a "let me check" that is being held back

    def feed(self, text: str) -> list[str]:
        """The sentences that this fragment completes and that pass, each with the spacing before it."""
        return [] if self.fault else self._take(self._visible.feed(text))

    def finish(self) -> list[str]:
        passed = [] if self.fault else self._take(self._visible.finish())
        passed += self._judge_each(self._sentences.finish())
        if self._held_spacing is not None:
            self.fault = self.fault or "promise"
        return passed

    def _take(self, text: str) -> list[str]:
        room = MAX_LENGTH - self._length
        self._length += len(text)
        passed = self._judge_each(self._sentences.feed(text[:room]))
        if self._length > MAX_LENGTH:
            self.fault = self.fault or "too_long"
        return passed

    def _judge_each(self, sentences: list[str]) -> list[str]:
        return [shown for each in sentences if not self.fault and (shown := self._judge(each))]

    def _judge(self, written: str) -> str | None:
        shown = markup.plain(written)
        if not (body := shown.lstrip()):
            return None
        spacing = self._held_spacing if self._held_spacing is not None else shown[: -len(body)]
        sentence = Sentence(body, self._known, self._topic)
        self.fault = self._fault_of_form(sentence)
        if self.fault:
            return None
        if prose.is_stalling(sentence, already=self._held_spacing is not None):
            self._held_spacing = spacing
            return None
        self.fault = self._fault_of_fact(sentence)
        if self.fault:
            return None
        self._topic = topic_after(sentence)
        spacing = max(spacing, shown[: -len(body)], key=lambda each: each.count("\n"))
        shown = spacing + body if self.has_passed_any else body
        self.has_passed_any, self._held_spacing = True, None
        return shown

    def _fault_of_form(self, sentence: Sentence) -> str | None:
        text, known = sentence.text, self._known
        links = markup.links_in(text)
        if markup.has_image_or_hidden_link(text):
            return "link"
        if markup.has_markup(text):
            return "markup"
        if links and links - markup.links_in("\n".join([known.policy, *known.values("contact")])):
            return "link"
        # A list may say the same thing of each of its records.
        key = (text, self._topic.number if self._topic and not sentence.numbers else None)
        self._seen[key] += 1
        is_list_line = re.search(r":|^\W*$", text) and self._seen[key] <= 8
        if (self._seen[key] > _MAX_REPEATS and not is_list_line) or prose.is_looping(text):
            return "repetition"
        return None if prose.is_in_language(sentence) else "language"

    def _fault_of_fact(self, sentence: Sentence) -> str | None:
        if not identifiers.are_known(sentence):
            return "number"
        done = list(claims.claims_in(sentence))
        if not claims.are_backed(sentence, done):
            return "claim"
        money = amounts.amounts_in(sentence.text)
        if not amounts.are_supported(sentence, money):
            return "amount"
        times, states = dates.times_in(sentence), list(statuses.statuses_in(sentence))
        if not statuses.are_supported(sentence, states, is_dated=bool(times)):
            return "status"
        if not dates.are_supported(sentence, times):
            return "date"
        if not statuses.agrees_on_what_exists(sentence, has_details=bool(money) or dates.are_specific(times)):
            return "status"
        if self._known.facts.results and not self.states_facts:
            has_details = bool(done or money or dates.are_specific(times)) or statuses.tell_of_this_turn(
                sentence, states
            )
            self.states_facts = prose.tells_of_results(sentence, has_details=has_details)
        return None
