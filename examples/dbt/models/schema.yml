version: 2

models:
  - name: gate
    data_tests:
      - sqleval.check:
          name: every_large_region_ranks_well
          arguments:
            label: outcome
            score: risk
            by: [region]
            require: ["roc_auc >= 0.75", "precision >= 0.5"]
            min_n: 30

      - sqleval.check:
          name: no_fall_last_month
          arguments:
            label: outcome
            score: risk
            over: "cast(date_trunc('month', day) as date) as month"
            require: ["change(roc_auc) >= -0.05"]
            ci: 0.95
            max_missing: 0.5

      # To see a failure: dbt build --vars '{demanding: true}'
      - sqleval.check:
          name: nearly_perfect
          arguments: {label: outcome, score: risk, by: [region], require: ["roc_auc >= 0.99"], min_n: 30}
          config:
            enabled: "{{ var('demanding', false) }}"
            store_failures: true
