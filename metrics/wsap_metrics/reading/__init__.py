"""From a file or an address to a `Contract`."""

from wsap_metrics.reading.access import Access
from wsap_metrics.reading.loader import imported_wsdl_files, read_contract
from wsap_metrics.reading.locations import is_url

__all__ = ["Access", "imported_wsdl_files", "is_url", "read_contract"]
