"""Customer profiles, which exist because an imported record names them."""

from collections.abc import Iterable

from db.tables import CustomerProfile
from db.transfer.merge.batch import Batch, Values, blank, by


def save_customers(batch: Batch, mentions: Iterable[tuple[str, Values, Values]]) -> None:
    """Each mention is a customer's id, the details that a record gives, and those it gave before.

    An order may be a gift, so a detail is only filled in, or corrected by a record that had it too.
    """
    mentions = list(mentions)
    stored = by("id", batch.fetch(CustomerProfile.id, [customer_id for customer_id, _, _ in mentions]))
    profiles: dict[str, Values] = {}
    for customer_id, details, before in mentions:
        if customer_id not in profiles:
            profiles[customer_id] = dict(stored.get(customer_id) or blank(CustomerProfile, id=customer_id))
        profile = profiles[customer_id]
        for name, value in details.items():
            if value and profile[name] in (None, before.get(name)):
                profile[name] = value
    batch.insert(CustomerProfile, [new for key, new in profiles.items() if key not in stored])
    batch.update(CustomerProfile, [new for key, new in profiles.items() if new != stored.get(key, new)])
