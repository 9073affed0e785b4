groups:
  - name: ratings
    description: The rating of each answer, computed from anchors and embeddings, and its accuracy.
    owner: {name: Survey methodologists}
  - name: scores
    description: Estimates by segment and wave, and comparisons of synthetic panels with people.
    owner: {name: Survey analysts}
  - name: themes
    description: What the answers are about.
    owner: {name: Survey analysts}
  - name: study
    description: The paper's comparisons.
    owner: {name: Survey methodologists}
  - name: operations
    description: Runs, costs, drift and checks.
    owner: {name: Analytics engineers}
