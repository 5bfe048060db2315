"""Checks an exported log offline."""

from turnlog.audit.verdict import Fault, Verdict
from turnlog.audit.rerun import check_receipt, verify

__all__ = ["Fault", "Verdict", "check_receipt", "verify"]
