models:
  - name: int_calibration_labels_selected
    description: >-
      One row per labelled response that its question's calibration is fitted on, with its
      cross-validation fold.

  - name: int_calibration_features_joined
    description: One row per text, with its bi-encoder embedding.

  - name: int_calibrations_fitted
    description: One row per fit and fold. Fold -1 is fitted on every label.
    config:
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_stale_rows('fit_key', ref('int_calibration_labels_selected')) }}"

  - name: int_calibrations_requested
    description: One row per required calibrated rating.

  - name: int_calibrations_applied
    description: One row per calibrated rating.
