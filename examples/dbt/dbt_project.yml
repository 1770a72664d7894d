name: sqleval_example
version: 1.0.0
config-version: 2
profile: sqleval_example

vars:
  # Move this date forward, up to 2026-07-01, to let more scores and churns in.
  today: "2026-05-28"
  calls_a_day: 10

models:
  sqleval_example:
    +materialized: table
    staging:
      +materialized: view
