"""Settings for a Superset that contacts no other host."""

from superset.config import TALISMAN_CONFIG

# The Scarf pixel is compiled into the released pages, so only the browser can be told to drop it.
TALISMAN_CONFIG["content_security_policy"] |= {
    "img-src": ["'self'", "blob:", "data:"],
    "connect-src": ["'self'"],
    "font-src": ["'self'"],
    "style-src": ["'self'", "'unsafe-inline'"],
}
