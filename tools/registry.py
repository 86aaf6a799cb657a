"""Every tool, in the fixed order that keeps requests byte-stable for providers' prompt caches."""

from collections.abc import Mapping

from db.principals import Principal, Staff
from tools import (
    handoff,
    logistics,
    orders,
    policies,
    refund_requests,
    refunds,
    work_order_changes,
    work_orders,
)
from tools.tool import Area, Tool

TOOLS: Mapping[str, Tool] = {
    each.name: each
    for each in (
        orders.query_recent_records,
        handoff.transfer_to_human,
        work_order_changes.create_work_order,
        orders.query_order_status,
        logistics.query_logistics,
        work_orders.query_work_order_status,
        work_orders.query_work_order_log,
        work_orders.query_work_orders,
        refunds.query_refund_status,
        policies.query_policy,
        refund_requests.submit_refund_request,
        refunds.submit_return_tracking,
        refunds.withdraw_refund_request,
        work_order_changes.update_work_order_priority,
        work_order_changes.create_work_order_feedback,
    )
}


def tools_for(tools: Mapping[str, Tool], principal: Principal, area: Area) -> list[Tool]:
    is_staff = isinstance(principal, Staff)
    return [each for each in tools.values() if each.area & area and (is_staff or not each.staff_only)]
