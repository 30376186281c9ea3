"""From a file or an address to a `Contract`."""

from wsap_metrics.reading.access import Access
from wsap_metrics.reading.loader import read_contract
from wsap_metrics.reading.locating.locator import check_access
from wsap_metrics.reading.locations import is_url

__all__ = ["Access", "check_access", "is_url", "read_contract"]
