"""From a file or an address to a `Contract`."""

from wsap_metrics.reading.access import Access
from wsap_metrics.reading.loader import read_contract, wsdl_documents
from wsap_metrics.reading.locations import is_url

__all__ = ["Access", "is_url", "read_contract", "wsdl_documents"]
