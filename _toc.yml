format: jb-book
root: book/introduction
parts:
  - caption: The paper, reproduced
    numbered: 1
    chapters:
      - glob: notebooks/0[1-5]_*
  - caption: The claims, tested
    numbered: 1
    chapters:
      - glob: notebooks/0[6-8]_*
  - caption: Beyond the paper
    numbered: 1
    chapters:
      - file: notebooks/09_mitigation
      - file: notebooks/10_social_bias
      - file: notebooks/11_audit
      - file: notebooks/12_other_models
      - file: notebooks/13_other_tasks
      - file: notebooks/14_when_it_hurts
      - file: notebooks/15_in_the_wild
  - caption: Reference
    chapters:
      - file: book/teaching
      - file: book/status
      - file: book/glossary
      - file: book/bibliography
  - caption: Manual
    chapters:
      - file: docs/commands
      - file: docs/parameters
      - file: docs/data
      - file: docs/your-data
      - file: docs/audit
      - file: docs/clean
      - file: docs/audit-method
      - file: docs/audit-json
      - file: docs/compare
      - file: docs/models
      - file: docs/training
      - file: docs/methods
      - file: docs/statistics
      - file: docs/social-bias
      - file: docs/records
      - file: docs/api
      - file: docs/benchmarks
