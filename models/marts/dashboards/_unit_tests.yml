unit_tests:
  - name: recommended_metrics_become_columns_and_a_null_segment_is_everyone
    model: rpt_estimates
    given:
      - input: ref('dim_questions')
        rows:
          - {survey_id: s, question_id: q, scale_min: 1, scale_max: 5}
      - input: ref('fct_question_estimates')
        format: csv
        rows: |
          survey_id,question_id,segment_name,segment_value,estimator,is_recommended,metric,estimate
          s,q,,,ppi,true,mean,3.5
          s,q,,,ppi,true,top_box,0.25
          s,q,,,text_only,false,mean,4
          s,q,region,North,ppi,true,mean,2
    expect:
      rows:
        - {segment_value: everyone, scale: 1 to 5, estimator: ppi, mean: 3.5, top_box: 0.25}
        - {segment_value: North, scale: 1 to 5, estimator: ppi, mean: 2, top_box: null}
