"""Merging validated rows into what the database already holds, one batch at a time."""

from collections.abc import Mapping

from db.transfer.kinds import Kind
from db.transfer.merge.batch import Batch, Job, Record
from db.transfer.merge.events import LogBatch, TrackingBatch
from db.transfer.merge.orders import OrderBatch
from db.transfer.merge.refunds import RefundBatch
from db.transfer.merge.work_orders import WorkOrderBatch

__all__ = ["BATCHES", "Batch", "Job", "Record"]

BATCHES: Mapping[Kind, type[Batch]] = {
    Kind.ORDERS: OrderBatch,
    Kind.WORK_ORDERS: WorkOrderBatch,
    Kind.WORK_ORDER_LOGS: LogBatch,
    Kind.TRACKING: TrackingBatch,
    Kind.REFUNDS: RefundBatch,
}
