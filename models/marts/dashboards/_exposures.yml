exposures:
  - name: bi_dashboards
    type: dashboard
    description: BI tools that read the published file or its Parquet copies.
    owner: {name: Survey analysts}
    depends_on: [ref('rpt_accuracy'), ref('rpt_compression'), ref('rpt_estimates')]

  - name: superset_dashboard
    type: dashboard
    description: The Apache Superset dashboard that `ssr dashboard` writes.
    owner: {name: Survey analysts}
    depends_on:
      - ref('dim_questions')
      - ref('dim_responses')
      - ref('dim_themes')
      - ref('fct_comparisons')
      - ref('fct_level_accuracy')
      - ref('fct_rater_accuracy')
      - ref('fct_segment_trends')
      - ref('fct_theme_changes')
      - ref('fct_theme_quotes')
      - ref('rpt_accuracy')
      - ref('rpt_compression')
      - ref('rpt_estimates')
      - ref('rpt_themes')

  - name: html_report
    type: analysis
    description: The file that `ssr report` writes.
    owner: {name: Survey analysts}
    depends_on:
      - ref('dim_questions')
      - ref('dim_raters')
      - ref('fct_comparisons')
      - ref('fct_compression')
      - ref('fct_confidence_calibration')
      - ref('fct_confusion')
      - ref('fct_domain_accuracy')
      - ref('fct_drift')
      - ref('fct_quality_checks')
      - ref('fct_question_estimates')
      - ref('fct_rater_accuracy')
      - ref('fct_rater_failures')
      - ref('fct_review_queue')
      - ref('fct_similarity_profile')
      - ref('fct_synthetic_fidelity')
