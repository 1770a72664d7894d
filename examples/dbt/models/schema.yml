version: 2

models:
  - name: gate
    data_tests:
      # Run these on a schedule: dbt build --select +tag:nightly
      - sqleval.check:
          name: champion_holds_up
          arguments:
            label: churned
            score: champion
            over: "cast(date_trunc('month', scored_at) as date) as month"
            # The latest month is unfinished, and some of its churns are still to be loaded.
            lag: 1
            max_age: 120d
            as_of: "{{ var('today') }}"
            require: ["roc_auc >= 0.7", "change(roc_auc) >= -0.05"]
            # Only a shortfall beyond chance fails.
            ci: 0.95
            cluster: customer
          config: {tags: [nightly], store_failures: true}

      - sqleval.check:
          name: challenger_is_no_worse
          arguments:
            label: churned
            score: [champion, challenger]
            require: ["difference(roc_auc) >= -0.02"]
            ci: 0.95
            cluster: customer
            # To be promoted, a model must meet the requirement with its whole interval.
            strict: true
          config: {tags: [nightly], store_failures: true}

      # To see a failure: dbt build --vars '{demanding: true}'
      - sqleval.check:
          name: nearly_perfect
          arguments: {label: churned, score: champion, by: [plan], require: ["roc_auc >= 0.99"]}
          config:
            enabled: "{{ var('demanding', false) }}"
            store_failures: true
