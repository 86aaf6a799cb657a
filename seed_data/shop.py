"""The sample shop's settings, and the people a visitor to the demo can be."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from db.shop import Shop

SHOP = Shop(
    name="禾间 Hejian",
    zone=ZoneInfo("Asia/Shanghai"),
    currency="CNY",
    return_window_days=30,
    review_days=2,
    return_address="杭州市余杭区青禾路88号 禾间退货组 / Hejian Returns, 400 Alder Way, Reno, NV 89502",
    hours="09:00–21:00 (UTC+8)",
    contact="help@example.com",
)


@dataclass(frozen=True)
class Persona:
    key: str
    name: str
    language: str
    customer_id: str | None  # None for staff
    starters: tuple[str, ...]


PERSONAS = {
    persona.key: persona
    for persona in (
        Persona(
            key="zh",
            name="王小雨",
            language="zh",
            customer_id="C1001",
            starters=(
                "帮我查一下WO20240001的工单状态",
                "订单SO20240005的快递到哪了？",
                "退款RF20240001进度怎么样了？",
                "退货运费谁出？",
            ),
        ),
        Persona(
            key="en",
            name="Emily Carter",
            language="en",
            customer_id="C2001",
            starters=(
                "What's the status of ticket WO20240002?",
                "Where is my order SO20240006?",
                "Any news on refund RF20240002?",
                "What is your return policy?",
            ),
        ),
        Persona(
            key="staff",
            name="陈静",
            language="zh",
            customer_id=None,
            starters=(
                "有哪些待处理的工单？",
                "列出所有加急工单",
                "谁改过工单WO20240001？",
                "订单SO20240005的快递到哪了？",
            ),
        ),
    )
}
