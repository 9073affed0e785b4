from typing import Any

from ssr_ingest.storage.vectors import join_vectors
from ssr_warehouse.statistics.calibration import build_calibration_table
from ssr_warehouse.statistics.frames import filter_new_keys


def model(dbt: Any, session: Any) -> Any:
    labels = dbt.ref("int_calibration_labels_selected")
    features = dbt.ref("int_calibration_features_joined")
    return build_calibration_table(
        join_vectors(filter_new_keys(dbt, labels, "fit_key"), features, "text_key")
    )
