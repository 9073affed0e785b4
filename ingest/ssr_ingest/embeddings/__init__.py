"""Embed each distinct text once per model and role, and store the vectors."""

import sys

# `import openvino` loads its model converter, which sends a telemetry event. This package
# converts no models, and OpenVINO ignores the ImportError that this entry causes.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
