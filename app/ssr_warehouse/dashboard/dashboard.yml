# A filter applies to every chart whose dataset has its column.
# A required one takes a single value, and lists its values by the dataset's `sort_order`.
filters:
  survey: {dataset: questions, is_required: true}
  question: {dataset: questions, within: [survey], is_required: true}
  source: {dataset: questions, within: [survey, question], is_required: true}
  attribute: {dataset: segments, within: [survey, question, source]}
  checked_on: {dataset: accuracy, within: [survey]}

# A tab is a list of rows. A row is a line of text, or charts that share 12 columns.
tabs:
  Score:
    - - {title: 'Score, all waves', kind: number, dataset: scores, values: [score], width: 3}
      - title: What it rests on
        kind: table
        dataset: scores
        values: [score_interval, scale, answers, labels, rater, estimator, note]
        width: 9
        height: 20
    - - title: Score by wave, with its 95% interval
        kind: line
        dataset: waves
        axis: wave
        values: [score, lower_limit, upper_limit]
    - - title: Waves
        kind: table
        dataset: waves
        values: [wave, starts_on, answers, score, score_interval, change, change_interval, verdict]
        order: [-wave]
        height: 30
    - - title: Every question in the survey
        kind: table
        dataset: overview
        values: [wording, answered_by, scale, answers, score, score_interval, top_two_box, nps]
        order: [wording, -answered_by]

  Segments:
    - A segment with under 10 answers has no score. Verdicts allow for testing many segments.
    - - {title: Score by segment, kind: bar, dataset: segments, axis: segment, values: [score], width: 6}
      - title: Segments by wave
        kind: line
        dataset: segment_waves
        axis: wave
        series: segment
        values: [score]
        width: 6
    - - title: Who moved in the latest wave
        kind: table
        dataset: segment_waves
        values: [segment, compared_with, wave, answers, score, change, change_interval, verdict]
        where: is_latest_change
        order: [adjusted_p_value, segment]
        height: 36
    - - title: Segments, all waves
        kind: table
        dataset: segments
        values: [segment, answers, score, score_interval, top_two_box]
        order: [attribute, segment_order]
        height: 36

  Themes:
    - An answer can have several themes or none, so shares do not add up to 100%.
    - - {title: Share of answers, kind: bar, dataset: themes, axis: theme, values: [share], width: 6, height: 70}
      - title: Leading and emerging themes by wave
        kind: line
        dataset: theme_waves
        axis: wave
        series: theme
        values: [share]
        where: is_leading
        width: 6
        height: 70
    - - title: Themes, all waves
        kind: table
        dataset: themes
        values: [theme, status, answers, share, share_interval, score, score_interval, quote]
        order: [-answers, theme]
        height: 80

  Why it moved:
    - A theme's part is in scale points, and a negative one pulls the score down. Trust only those with a clear verdict.
    - - title: The latest change
        kind: table
        dataset: waves
        values: [compared_with, wave, score, change, change_interval, verdict]
        where: is_latest_change
        height: 17
    - - title: Each theme's part in the latest change
        kind: bar
        dataset: theme_changes
        axis: theme
        values: [part]
        where: is_latest_change
        width: 6
        height: 70
      - title: Change in each theme's share
        kind: bar
        dataset: theme_changes
        axis: theme
        values: [share_change]
        where: is_latest_change
        width: 6
        height: 70
    - - title: Themes in the latest change
        kind: table
        dataset: theme_changes
        values: [theme, wave, part, part_interval, verdict, share_before, share, share_verdict, quote]
        where: is_latest_change
        order: [cause_order]
        height: 80

  Accuracy:
    - Each rater against the survey's reference ratings, over all questions with one length of scale.
    - - title: Agreement with the references
        kind: column
        dataset: accuracy
        axis: rater
        values: [exact, within_one]
        width: 5
      - title: Exact agreement by family
        kind: column
        dataset: family_accuracy
        axis: family
        series: rater
        values: [exact]
        width: 7
    - - title: Raters
        kind: table
        dataset: accuracy
        values: [rater, answers, exact, exact_interval, within_one, within_one_interval, mae, bias]
        order: [-exact]
        height: 36

  Compression:
    - A rater that squeezes the scale has a flat line and a spread under 1. A low variance ratio alone may just be accuracy.
    - - title: Mean rating at each reference level
        kind: line
        dataset: levels
        axis: reference
        series: rater
        values: [mean_rating]
        width: 6
      - title: Variance of a rater's errors over its baseline's
        kind: bar
        dataset: compression
        axis: pair
        values: [variance_ratio]
        width: 6
    - - title: Pairs of raters
        kind: table
        dataset: compression
        values: [rater, baseline, answers, variance_ratio, variance_ratio_interval, spread_ratio,
                 baseline_spread_ratio, error_correlation, verdict]
        order: [rater, baseline]

# Otherwise a column's label is its name, and any `_interval` is a "95% interval".
labels:
  answered_by: Source
  attribute: Segment by
  baseline_spread_ratio: Baseline's spread
  checked_on: Source and scale
  compared_with: Earlier wave
  mae: Mean absolute error
  nps: NPS
  share_verdict: Share moved
  spread_ratio: Spread
  top_two_box: Top two boxes
  wording: Question

# Otherwise a fraction has two decimals.
formats:
  .1%: [exact, share, share_before, top_two_box, within_one]
  +.1%: [share_change]
  +.2f: [bias, change, part]
  +.0f: [nps]

colors: {Lower limit: '#b5d3e0', Upper limit: '#b5d3e0'}

# Superset 6.1 leaves a table blank if a filter redraws it while its tab has no size.
css: |
  .dashboard .ant-tabs-tabpane-hidden {
    display: block !important;
    position: absolute;
    width: 100%;
    height: 0;
    overflow: hidden;
    visibility: hidden;
  }
