"""From a file or an address to a `Contract`."""

from wsap_metrics.reading.locating.access import Access, check_access
from wsap_metrics.reading.locations import is_url
from wsap_metrics.reading.reader import Reader, ReaderFor, read_contract
from wsap_metrics.reading.store import Store

__all__ = ["Access", "Reader", "ReaderFor", "Store", "check_access", "is_url", "read_contract"]
