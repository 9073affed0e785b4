"""Name the hardware that a figure was measured on."""

import os

import ssr_ingest.embeddings  # noqa: F401 (keeps OpenVINO's telemetry off)


def describe_hardware() -> str:
    import openvino as ov

    core = ov.Core()
    has_bf16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    name = core.get_property("CPU", "FULL_DEVICE_NAME").strip()
    return f"{name}, {os.cpu_count()} cores, {'with' if has_bf16 else 'no'} bf16"
