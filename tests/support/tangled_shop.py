"""A shop whose records are linked across owners. All that Ann may not see is marked with a Z."""

from db.principals import Guest


def tangle(build):
    """Returns the guest of Ann's order A100."""
    own = build.order("A100", parcel="SHARED1")
    build.order("A200", parcel="PARCEL2")
    bobs = build.order(
        "Z100", "bob", parcel="SHARED1", customer_name="Zack Zimmer", address="9 Zinc Mews, Zion"
    )
    build.order("Z200", "bob", parcel="ZPARCEL")
    ownerless = build.order("Z300", None, parcel="SHARED1", customer_name="Zelda")
    build.scan("SHARED1", "delivered", "Left with Zack Zimmer and Zelda at 9 Zinc Mews, ring 503-555-0199")
    build.scan("ZPARCEL")

    ticket = build.work_order("T100", "ann", own, replacement="AGAIN1")
    build.work_order("T200", None, own)
    on_bobs_order = build.work_order("T300", "ann", bobs)
    orderless = build.work_order("T400", "ann")
    bobs_on_own_order = build.work_order("ZT100", "bob", own, replacement="ZAGAIN", category="damage")
    build.work_order("ZT200", None, ownerless)
    build.work_order("ZT300", None)
    build.log(ticket, "We are on it")
    build.log(ticket, "Z: suspected fraud", "internal")
    build.log(ticket, "Z: unmarked", None)
    build.log(bobs_on_own_order, "Z: Bob's story")

    build.refund("R100", own, bobs_on_own_order)
    build.refund("R200", None, orderless)
    build.refund("ZR100", bobs, on_bobs_order)
    build.refund("ZR200", None, bobs_on_own_order, status="requested")
    build.refund("ZR300")
    return Guest(own.id, "visit")


ORDERS = {"A100", "A200", "Z100", "Z200", "Z300"}
WORK_ORDERS = {"T100", "T200", "T300", "T400", "ZT100", "ZT200", "ZT300"}
REFUNDS = {"R100", "R200", "ZR100", "ZR200", "ZR300"}
PARCELS = {"SHARED1", "PARCEL2", "AGAIN1", "ZPARCEL", "ZAGAIN"}
NUMBERS = ORDERS | WORK_ORDERS | REFUNDS | PARCELS

REACH = {
    "customer": {number for number in NUMBERS if not number.startswith("Z")},
    "guest": {"A100", "T100", "T200", "R100", "SHARED1", "AGAIN1"},
    "staff": NUMBERS,
}
