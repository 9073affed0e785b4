"""Build, check, publish and present the marts. The public Python API is `rate`."""

# Importing ssr_ingest also disables every dependency's telemetry.
from ssr_ingest.errors import SsrError
from ssr_warehouse.api import rate

__all__ = ["SsrError", "rate"]
