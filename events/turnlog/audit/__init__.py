"""Checks an exported log offline."""

from turnlog.audit.rerun import check_receipt, verify
from turnlog.audit.verdict import Fault, Verdict

__all__ = ["Fault", "Verdict", "check_receipt", "verify"]
