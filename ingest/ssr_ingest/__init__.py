"""Jobs that write the raw tables. The only code that calls a model."""

import os

# Each library reads its switch when imported, so these are set before any other module loads.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    GX_ANALYTICS_ENABLED="false",
)

# The hub client's connection code overflows on a timeout of more than 24 days, which some
# machines set to mean "no timeout".
_MAX_TIMEOUT_SECONDS = 86_400
for _name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
    if os.environ.get(_name, "").isdecimal():
        os.environ[_name] = str(min(int(os.environ[_name]), _MAX_TIMEOUT_SECONDS))
