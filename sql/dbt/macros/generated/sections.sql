{# Generated from sql/ by `make generate`. #}

{% macro labels_by_key(q, outcome_source) -%}
  {% set outcome_rows = sqleval.stage_outcome_rows(q, outcome_source) %}
  {% do return(sqleval.extended(q, sqleval.stage_outcomes(q, outcome_rows), ['outcome', 'repeats', 'conflict'],
      ["CASE WHEN NOT (sqleval_o.sqleval_repeats IS NOT NULL) THEN " ~ q.absent
      ~ " WHEN sqleval_o.sqleval_conflict = 0 THEN sqleval_o.sqleval_outcome END"],
      "CASE WHEN sqleval_o.sqleval_repeats IS NOT NULL THEN "
      ~ sqleval.strict_double("COALESCE(CASE WHEN sqleval_o.sqleval_conflict > 0 THEN " ~ q.message
      ~ " || CAST(sqleval_o.sqleval_group_1 AS " ~ q.text ~ ") END, '0')") ~ " = 0 ELSE TRUE END")) %}
{%- endmacro %}

{% macro labels_after_wait(q, outcome_source) -%}
  {% set outcome_rows = sqleval.stage_outcome_rows(q, outcome_source) %}
  {% do return(sqleval.extended(q, sqleval.stage_outcomes(q, outcome_rows), ['outcome', 'repeats', 'conflict'],
      ["CASE WHEN " ~ q.mature ~ " IS NULL THEN NULL WHEN NOT (sqleval_o.sqleval_repeats IS NOT NULL) THEN " ~ q.absent
      ~ " WHEN sqleval_o.sqleval_conflict = 0 THEN sqleval_o.sqleval_outcome END"], "CASE WHEN COALESCE(" ~ q.mature
      ~ ", TRUE) AND sqleval_o.sqleval_repeats IS NOT NULL THEN "
      ~ sqleval.strict_double("COALESCE(CASE WHEN sqleval_o.sqleval_conflict > 0 THEN " ~ q.message
      ~ " || CAST(sqleval_o.sqleval_group_1 AS " ~ q.text ~ ") END, '0')") ~ " = 0 ELSE COALESCE(" ~ q.mature
      ~ ", TRUE) END")) %}
{%- endmacro %}

{% macro labels_in_window(q, outcome_source) -%}
  {% set outcome_rows = sqleval.stage_outcome_rows(q, outcome_source) %}
  {% set outcomes = sqleval.stage_outcomes_2(q, outcome_rows) %}
  {% do return(sqleval.extended(q, sqleval.stage_turns(q, outcomes), ['matched_at', 'outcome', 'repeats', 'conflict',
      'previous_at'], ["CASE WHEN " ~ q.mature
      ~ " IS NULL THEN NULL WHEN NOT (sqleval_o.sqleval_repeats IS NOT NULL AND sqleval_o.sqleval_matched_at - "
      ~ sqleval.in_micros(q.time) ~ " <= " ~ q.within ~ ") THEN " ~ q.absent
      ~ " WHEN sqleval_o.sqleval_conflict = 0 THEN sqleval_o.sqleval_outcome END"], "CASE WHEN COALESCE(" ~ q.mature
      ~ ", TRUE) AND (sqleval_o.sqleval_repeats IS NOT NULL AND sqleval_o.sqleval_matched_at - "
      ~ sqleval.in_micros(q.time) ~ " <= " ~ q.within ~ ") THEN "
      ~ sqleval.strict_double("COALESCE(CASE WHEN sqleval_o.sqleval_conflict > 0 THEN " ~ q.message
      ~ " || CAST(sqleval_o.sqleval_group_1 AS " ~ q.text ~ ") END, '0')") ~ " = 0 ELSE COALESCE(" ~ q.mature
      ~ ", TRUE) END", sqleval.in_micros(q.time), sqleval.in_micros(q.time)
      ~ " <= sqleval_o.sqleval_matched_at AND (sqleval_o.sqleval_previous_at IS NULL OR " ~ sqleval.in_micros(q.time)
      ~ " > sqleval_o.sqleval_previous_at)")) %}
{%- endmacro %}

{% macro model_beside_first(q, model_source) -%}
  {% set model_rows = sqleval.stage_model_rows(q, model_source) %}
  {% do return(sqleval.extended(q, sqleval.stage_scores(q, model_rows), ['other_score', 'firsts', 'others'], [q.score,
      "sqleval_o.sqleval_other_score"], sqleval.to_text(q.model) ~ " = " ~ q.first ~ " AND "
      ~ sqleval.strict_double("COALESCE(CASE WHEN sqleval_o.sqleval_firsts > 1 OR sqleval_o.sqleval_others > 1 THEN "
      ~ q.message ~ " || CAST(sqleval_o.sqleval_group_1 AS " ~ q.text ~ ") END, '0')") ~ " = 0")) %}
{%- endmacro %}

{% macro observe_scores(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_3(q, coded) %}
  {% set observations = sqleval.stage_observations(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% do return(sqleval.stage_classes(q, observations_2)) %}
{%- endmacro %}

{% macro observe_scores_priced(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_4(q, coded) %}
  {% set observations = sqleval.stage_observations_3(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% do return(sqleval.stage_classes_2(q, observations_2)) %}
{%- endmacro %}

{% macro observe_paired_scores(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_5(q, coded) %}
  {% set observations = sqleval.stage_observations(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes(q, observations_2) %}
  {% do return(sqleval.stage_paired(q, classes)) %}
{%- endmacro %}

{% macro observe_paired_scores_priced(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_6(q, coded) %}
  {% set observations = sqleval.stage_observations_3(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes_2(q, observations_2) %}
  {% do return(sqleval.stage_paired(q, classes)) %}
{%- endmacro %}

{% macro observe_predictions(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_7(q, coded) %}
  {% set observations = sqleval.stage_observations(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% do return(sqleval.stage_classes(q, observations_2)) %}
{%- endmacro %}

{% macro observe_predictions_priced(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_8(q, coded) %}
  {% set observations = sqleval.stage_observations_3(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% do return(sqleval.stage_classes_2(q, observations_2)) %}
{%- endmacro %}

{% macro observe_paired_predictions(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_9(q, coded) %}
  {% set observations = sqleval.stage_observations(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes(q, observations_2) %}
  {% do return(sqleval.stage_paired(q, classes)) %}
{%- endmacro %}

{% macro observe_paired_predictions_priced(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_10(q, coded) %}
  {% set observations = sqleval.stage_observations_3(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes_2(q, observations_2) %}
  {% do return(sqleval.stage_paired(q, classes)) %}
{%- endmacro %}

{% macro observe_unweighted(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned_2(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_3(q, coded) %}
  {% set observations = sqleval.stage_observations_4(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_5(q, observations) %}
  {% do return(sqleval.stage_classes_3(q, observations_2)) %}
{%- endmacro %}

{% macro flags_at_threshold(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set flag_shares = sqleval.stage_flag_shares(q, flags) %}
  {% do return(sqleval.stage_no_budget(q, flag_shares)) %}
{%- endmacro %}

{% macro flags_in_budget(q, cases) -%}
  {% do return(sqleval.flags_in_budget_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set all_scored = sqleval.stage_all_scored(q, cases) %}
  {% set classes = sqleval.stage_classes(q, all_scored) %}
  {% set scored = sqleval.stage_scored(q, classes) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set near_cuts = sqleval.stage_near_cuts(q, sweep) %}
  {% set places = sqleval.stage_places(q, near_cuts) %}
  {% set places_2 = sqleval.stage_places_2(q, places) %}
  {% set places_3 = sqleval.stage_places_3(q, places_2) %}
  {% set cuts = sqleval.stage_cuts(q, places_3) %}
  {% set with_cuts = sqleval.left_join(q, 'with_cuts', cases, cuts, q.group_keys, ['cut_score', 'cut_share',
      'edge_rate']) %}
  {% set budget_flags = sqleval.stage_budget_flags(q, with_cuts) %}
  {% set budget_flags_2 = sqleval.stage_budget_flags_2(q, budget_flags) %}
  {% do return(sqleval.stage_whole_reach(q, budget_flags_2)) %}
{%- endmacro %}

{% macro flags_in_budget_in_ranges(q, cases) -%}
  {% set all_scored = sqleval.stage_all_scored(q, cases) %}
  {% set classes = sqleval.stage_classes(q, all_scored) %}
  {% set scored = sqleval.stage_scored(q, classes) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set near_cuts = sqleval.stage_near_cuts(q, sweep) %}
  {% set places = sqleval.stage_places(q, near_cuts) %}
  {% set places_2 = sqleval.stage_places_2(q, places) %}
  {% set places_3 = sqleval.stage_places_3(q, places_2) %}
  {% set cuts = sqleval.stage_cuts(q, places_3) %}
  {% set with_cuts = sqleval.left_join(q, 'with_cuts', cases, cuts, q.group_keys, ['cut_score', 'cut_share',
      'edge_rate']) %}
  {% set budget_flags = sqleval.stage_budget_flags(q, with_cuts) %}
  {% set budget_flags_2 = sqleval.stage_budget_flags_2(q, budget_flags) %}
  {% do return(sqleval.stage_whole_reach(q, budget_flags_2)) %}
{%- endmacro %}

{% macro totals_unsorted(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set confusion = sqleval.stage_confusion(q, losses) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% do return(sqleval.stage_guards(q, audit)) %}
{%- endmacro %}

{% macro totals_ranked(q, flagged) -%}
  {% do return(sqleval.totals_ranked_in_ranges(q, flagged)) if q.is_distributed else none %}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set buckets = sqleval.stage_buckets(q, losses) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set level_influences = sqleval.stage_level_influences(q, ties) %}
  {% set totals = sqleval.stage_totals(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% do return(sqleval.stage_guards(q, audit)) %}
{%- endmacro %}

{% macro totals_ranked_in_ranges(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set tally = sqleval.stage_tally(q, losses) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set buckets = sqleval.stage_buckets_2(q, ranged) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally_2(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges_2(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_2(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set ranged_3 = sqleval.stage_ranged(q, ties) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_3(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_3(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set level_influences = sqleval.stage_level_influences_2(q, with_offsets_2) %}
  {% set totals = sqleval.stage_totals(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% do return(sqleval.stage_guards(q, audit)) %}
{%- endmacro %}

{% macro totals_snapped(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set cells = sqleval.stage_cells(q, losses) %}
  {% set snapped = sqleval.stage_snapped(q, cells) %}
  {% set tally = sqleval.stage_tally(q, snapped) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set totals = sqleval.stage_totals_2(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set blur = sqleval.stage_blur(q, audit) %}
  {% do return(sqleval.stage_guards(q, blur)) %}
{%- endmacro %}

{% macro totals_coarse(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set cells = sqleval.stage_cells(q, losses) %}
  {% set decimals = sqleval.stage_decimals(q, cells) %}
  {% set decimals_2 = sqleval.stage_decimals_2(q, decimals) %}
  {% set decimals_3 = sqleval.stage_decimals_3(q, decimals_2) %}
  {% set named_cells = sqleval.stage_named_cells(q, decimals_3) %}
  {% set decimals_4 = sqleval.stage_decimals_4(q, named_cells) %}
  {% set decimals_5 = sqleval.stage_decimals_2(q, decimals_4) %}
  {% set decimals_6 = sqleval.stage_decimals_3(q, decimals_5) %}
  {% set coarse_cells = sqleval.stage_coarse_cells(q, decimals_6) %}
  {% set snapped = sqleval.stage_snapped(q, coarse_cells) %}
  {% set tally = sqleval.stage_tally(q, snapped) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set totals = sqleval.stage_totals_2(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set blur = sqleval.stage_blur(q, audit) %}
  {% do return(sqleval.stage_guards(q, blur)) %}
{%- endmacro %}

{% macro budget_totals_unsorted(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set confusion = sqleval.stage_confusion_2(q, losses) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% do return(sqleval.stage_guards(q, audit)) %}
{%- endmacro %}

{% macro budget_totals_ranked(q, flagged) -%}
  {% do return(sqleval.budget_totals_ranked_in_ranges(q, flagged)) if q.is_distributed else none %}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set buckets = sqleval.stage_buckets(q, losses) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally_3(q, levels) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set level_influences = sqleval.stage_level_influences(q, ties) %}
  {% set totals = sqleval.stage_totals(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% do return(sqleval.stage_guards(q, audit)) %}
{%- endmacro %}

{% macro budget_totals_ranked_in_ranges(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set tally = sqleval.stage_tally_3(q, losses) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set buckets = sqleval.stage_buckets_2(q, ranged) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally_2(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges_2(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_2(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set ranged_3 = sqleval.stage_ranged(q, ties) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_3(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_3(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set level_influences = sqleval.stage_level_influences_2(q, with_offsets_2) %}
  {% set totals = sqleval.stage_totals(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% do return(sqleval.stage_guards(q, audit)) %}
{%- endmacro %}

{% macro budget_totals_snapped(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set cells = sqleval.stage_cells(q, losses) %}
  {% set snapped = sqleval.stage_snapped(q, cells) %}
  {% set tally = sqleval.stage_tally_3(q, snapped) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set totals = sqleval.stage_totals_2(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set blur = sqleval.stage_blur(q, audit) %}
  {% do return(sqleval.stage_guards(q, blur)) %}
{%- endmacro %}

{% macro budget_totals_coarse(q, flagged) -%}
  {% set losses = sqleval.stage_losses(q, flagged) %}
  {% set cells = sqleval.stage_cells(q, losses) %}
  {% set decimals = sqleval.stage_decimals(q, cells) %}
  {% set decimals_2 = sqleval.stage_decimals_2(q, decimals) %}
  {% set decimals_3 = sqleval.stage_decimals_3(q, decimals_2) %}
  {% set named_cells = sqleval.stage_named_cells(q, decimals_3) %}
  {% set decimals_4 = sqleval.stage_decimals_4(q, named_cells) %}
  {% set decimals_5 = sqleval.stage_decimals_2(q, decimals_4) %}
  {% set decimals_6 = sqleval.stage_decimals_3(q, decimals_5) %}
  {% set coarse_cells = sqleval.stage_coarse_cells(q, decimals_6) %}
  {% set snapped = sqleval.stage_snapped(q, coarse_cells) %}
  {% set tally = sqleval.stage_tally_3(q, snapped) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set totals = sqleval.stage_totals_2(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set blur = sqleval.stage_blur(q, audit) %}
  {% do return(sqleval.stage_guards(q, blur)) %}
{%- endmacro %}

{% macro figures(q, totals) -%}
  {% set metrics = sqleval.stage_metrics(q, totals) %}
  {% do return(sqleval.stage_in_range(q, metrics)) %}
{%- endmacro %}

{% macro with_ties(q, figures) -%}
  {% do return(sqleval.stage_ties_2(q, figures)) %}
{%- endmacro %}

{% macro spreads(q, figures) -%}
  {% set sizes = sqleval.stage_sizes(q, figures) %}
  {% set sizes_2 = sqleval.stage_sizes_2(q, sizes) %}
  {% set sizes_3 = sqleval.stage_sizes_3(q, sizes_2) %}
  {% set smoothed = sqleval.stage_smoothed(q, sizes_3) %}
  {% set steps = sqleval.stage_steps(q, smoothed) %}
  {% set slopes = sqleval.stage_slopes(q, steps) %}
  {% do return(sqleval.stage_spreads(q, slopes)) %}
{%- endmacro %}

{% macro at_a_fixed_cut(q, spreads) -%}
  {% set mid_slopes = sqleval.stage_mid_slopes(q, spreads) %}
  {% set at_a_threshold = sqleval.stage_at_a_threshold(q, mid_slopes) %}
  {% set under_a_budget = sqleval.stage_under_a_budget(q, at_a_threshold) %}
  {% do return(sqleval.stage_spreads_2(q, under_a_budget)) %}
{%- endmacro %}

{% macro under_a_budget(q, spreads) -%}
  {% set steps = sqleval.stage_steps(q, spreads) %}
  {% set slopes = sqleval.stage_slopes_2(q, steps) %}
  {% set of_the_budget = sqleval.stage_of_the_budget(q, slopes) %}
  {% set mid_slopes = sqleval.stage_mid_slopes_2(q, of_the_budget) %}
  {% set at_a_threshold = sqleval.stage_at_a_threshold_2(q, mid_slopes) %}
  {% set displacements = sqleval.stage_displacements(q, at_a_threshold) %}
  {% set displacements_2 = sqleval.stage_displacements_2(q, displacements) %}
  {% set moved = sqleval.stage_moved(q, displacements_2) %}
  {% set mid_slopes_2 = sqleval.stage_mid_slopes_2(q, moved) %}
  {% set under_a_budget = sqleval.stage_under_a_budget_2(q, mid_slopes_2) %}
  {% do return(sqleval.stage_spreads_2(q, under_a_budget)) %}
{%- endmacro %}

{% macro alike_cases(q, flagged) -%}
  {% set scored = sqleval.stage_scored_2(q, flagged) %}
  {% set alike = sqleval.stage_alike(q, scored) %}
  {% do return(sqleval.stage_classes(q, alike)) %}
{%- endmacro %}

{% macro alike_pairs(q, flagged) -%}
  {% set scored = sqleval.stage_scored_2(q, flagged) %}
  {% set alike = sqleval.stage_alike_2(q, scored) %}
  {% set classes = sqleval.stage_classes(q, alike) %}
  {% do return(sqleval.stage_one_score(q, classes)) %}
{%- endmacro %}

{% macro scored_cases(q, flagged) -%}
  {% do return(sqleval.stage_scored(q, flagged)) %}
{%- endmacro %}

{% macro all_scored_cases(q, flagged) -%}
  {% set all_scores = sqleval.stage_all_scores(q, flagged) %}
  {% do return(sqleval.stage_classes(q, all_scores)) %}
{%- endmacro %}

{% macro all_scored_pairs(q, flagged) -%}
  {% set all_scores = sqleval.stage_all_scores(q, flagged) %}
  {% do return(sqleval.stage_classes(q, all_scores)) %}
{%- endmacro %}

{% macro influences_all_scores(q, passing) -%}
  {% set with_totals = sqleval.stage_with_totals(q, passing) %}
  {% set influences = sqleval.stage_influences(q, with_totals) %}
  {% do return(sqleval.stage_influences_2(q, influences)) %}
{%- endmacro %}

{% macro influences_cells(q, passing) -%}
  {% set unlabeled = sqleval.stage_unlabeled(q, passing) %}
  {% set with_totals = sqleval.stage_with_totals_2(q, unlabeled) %}
  {% set prices = sqleval.stage_prices(q, with_totals) %}
  {% set sizes = sqleval.stage_sizes(q, prices) %}
  {% set sizes_2 = sqleval.stage_sizes_4(q, sizes) %}
  {% set smoothed = sqleval.stage_smoothed_2(q, sizes_2) %}
  {% set steps = sqleval.stage_steps_2(q, smoothed) %}
  {% set slopes = sqleval.stage_slopes(q, steps) %}
  {% set mean_slopes = sqleval.stage_mean_slopes(q, slopes) %}
  {% set influences = sqleval.stage_influences_3(q, mean_slopes) %}
  {% set influences_2 = sqleval.stage_influences_4(q, influences) %}
  {% set influences_3 = sqleval.stage_influences_5(q, influences_2) %}
  {% do return(sqleval.stage_influences_6(q, influences_3)) %}
{%- endmacro %}

{% macro influences_displaced(q, passing) -%}
  {% set unlabeled = sqleval.stage_unlabeled(q, passing) %}
  {% set with_totals = sqleval.stage_with_totals_2(q, unlabeled) %}
  {% set prices = sqleval.stage_prices(q, with_totals) %}
  {% set sizes = sqleval.stage_sizes(q, prices) %}
  {% set sizes_2 = sqleval.stage_sizes_4(q, sizes) %}
  {% set smoothed = sqleval.stage_smoothed_2(q, sizes_2) %}
  {% set steps = sqleval.stage_steps_2(q, smoothed) %}
  {% set slopes = sqleval.stage_slopes(q, steps) %}
  {% set displacements = sqleval.stage_displacements_3(q, slopes) %}
  {% set displacements_2 = sqleval.stage_displacements_4(q, displacements) %}
  {% set moved = sqleval.stage_moved(q, displacements_2) %}
  {% set mean_slopes = sqleval.stage_mean_slopes_2(q, moved) %}
  {% set influences = sqleval.stage_influences_7(q, mean_slopes) %}
  {% set influences_2 = sqleval.stage_influences_8(q, influences) %}
  {% set influences_3 = sqleval.stage_influences_9(q, influences_2) %}
  {% do return(sqleval.stage_influences_6(q, influences_3)) %}
{%- endmacro %}

{% macro influences_unsorted(q, passing) -%}
  {% set losses = sqleval.stage_losses(q, passing) %}
  {% set with_totals = sqleval.stage_with_totals(q, losses) %}
  {% set influences = sqleval.stage_influences_10(q, with_totals) %}
  {% do return(sqleval.stage_influences_11(q, influences)) %}
{%- endmacro %}

{% macro influences_ranked(q, passing) -%}
  {% do return(sqleval.influences_ranked_in_ranges(q, passing)) if q.is_distributed else none %}
  {% set buckets = sqleval.stage_buckets(q, passing) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set marked = sqleval.stage_marked(q, levels) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set level_influences = sqleval.stage_level_influences(q, ties) %}
  {% set levels_2 = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels_2], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn',
      'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'], ['_reference_influence', '_reference_switch',
      '_reference_drift', '_reference_extra']) + ['level', 'cluster_key', 'float32', 'case_weight', 'is_unscored',
      'price', 'cases', 'weight', 'square', 'cost', 'y', 'score', 'unlabeled_score', 'probability', 'pos', 'neg',
      'pos_square', 'neg_square', 'edge_rate', 'flag', 'unlabeled_flag', 'flagged', 'first_part', 'second_part',
      'third_part', 'is_named_segment', 'baseline_score', 'baseline_unlabeled_score', 'baseline_is_unscored',
      'baseline_float32', 'baseline_flag', 'baseline_flagged', 'baseline_unlabeled_flag', 'baseline_edge_rate',
      'flagged_reference_influence', 'flagged_reference_switch', 'flagged_reference_drift', 'flagged_reference_extra',
      'cost_reference_influence', 'cost_reference_switch', 'cost_reference_drift', 'cost_reference_extra',
      'mean_score_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'oe_ratio_reference_influence', 'is_row'],
      q.group_keys + ['level', 'level_precision', 'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp',
      'level_tn', 'level_pos_influence', 'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set with_totals = sqleval.stage_with_totals(q, losses) %}
  {% set influences = sqleval.stage_influences_10(q, with_totals) %}
  {% do return(sqleval.stage_influences_11(q, influences)) %}
{%- endmacro %}

{% macro influences_ranked_in_ranges(q, passing) -%}
  {% set ranged = sqleval.stage_ranged(q, passing) %}
  {% set buckets = sqleval.stage_buckets_2(q, ranged) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set marked = sqleval.stage_marked(q, levels) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_2(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set ranged_3 = sqleval.stage_ranged(q, ties) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_3(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_3(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set level_influences = sqleval.stage_level_influences_2(q, with_offsets_2) %}
  {% set levels_2 = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels_2], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn',
      'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'], ['_reference_influence', '_reference_switch',
      '_reference_drift', '_reference_extra']) + ['level', 'cluster_key', 'float32', 'case_weight', 'is_unscored',
      'price', 'cases', 'weight', 'square', 'cost', 'y', 'score', 'unlabeled_score', 'probability', 'pos', 'neg',
      'pos_square', 'neg_square', 'edge_rate', 'flag', 'unlabeled_flag', 'flagged', 'first_part', 'second_part',
      'third_part', 'is_named_segment', 'baseline_score', 'baseline_unlabeled_score', 'baseline_is_unscored',
      'baseline_float32', 'baseline_flag', 'baseline_flagged', 'baseline_unlabeled_flag', 'baseline_edge_rate',
      'flagged_reference_influence', 'flagged_reference_switch', 'flagged_reference_drift', 'flagged_reference_extra',
      'cost_reference_influence', 'cost_reference_switch', 'cost_reference_drift', 'cost_reference_extra',
      'mean_score_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'oe_ratio_reference_influence', 'is_row'],
      q.group_keys + ['level', 'level_precision', 'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp',
      'level_tn', 'level_pos_influence', 'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set ranged_4 = sqleval.stage_ranged(q, losses) %}
  {% set within_ranges_3 = sqleval.stage_within_ranges_4(q, ranged_4) %}
  {% set leaders_3 = sqleval.stage_leaders(q, within_ranges_3) %}
  {% set offsets_3 = sqleval.stage_offsets_4(q, leaders_3) %}
  {% set with_offsets_3 = sqleval.stage_with_offsets(q, offsets_3) %}
  {% set with_totals = sqleval.stage_with_totals_3(q, with_offsets_3) %}
  {% set influences = sqleval.stage_influences_10(q, with_totals) %}
  {% do return(sqleval.stage_influences_11(q, influences)) %}
{%- endmacro %}

{% macro influences_snapped(q, passing) -%}
  {% set cells = sqleval.stage_cells(q, passing) %}
  {% set snapped = sqleval.stage_snapped(q, cells) %}
  {% set on_the_grid = sqleval.stage_on_the_grid(q, snapped) %}
  {% set marked = sqleval.stage_marked(q, on_the_grid) %}
  {% set tally = sqleval.stage_tally(q, on_the_grid) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set levels = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn',
      'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'], ['_reference_influence', '_reference_switch',
      '_reference_drift', '_reference_extra']) + ['level', 'cluster_key', 'float32', 'case_weight', 'is_unscored',
      'price', 'cases', 'weight', 'square', 'cost', 'y', 'score', 'unlabeled_score', 'probability', 'pos', 'neg',
      'pos_square', 'neg_square', 'edge_rate', 'flag', 'unlabeled_flag', 'flagged', 'first_part', 'second_part',
      'third_part', 'is_named_segment', 'baseline_score', 'baseline_unlabeled_score', 'baseline_is_unscored',
      'baseline_float32', 'baseline_flag', 'baseline_flagged', 'baseline_unlabeled_flag', 'baseline_edge_rate',
      'flagged_reference_influence', 'flagged_reference_switch', 'flagged_reference_drift', 'flagged_reference_extra',
      'cost_reference_influence', 'cost_reference_switch', 'cost_reference_drift', 'cost_reference_extra',
      'mean_score_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'oe_ratio_reference_influence', 'is_row'],
      q.group_keys + ['level', 'level_precision', 'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp',
      'level_tn', 'level_pos_influence', 'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set with_totals = sqleval.stage_with_totals(q, losses) %}
  {% set influences = sqleval.stage_influences_10(q, with_totals) %}
  {% do return(sqleval.stage_influences_11(q, influences)) %}
{%- endmacro %}

{% macro influences_coarse(q, passing) -%}
  {% set cells = sqleval.stage_cells(q, passing) %}
  {% set decimals = sqleval.stage_decimals(q, cells) %}
  {% set decimals_2 = sqleval.stage_decimals_2(q, decimals) %}
  {% set decimals_3 = sqleval.stage_decimals_3(q, decimals_2) %}
  {% set named_cells = sqleval.stage_named_cells(q, decimals_3) %}
  {% set decimals_4 = sqleval.stage_decimals_4(q, named_cells) %}
  {% set decimals_5 = sqleval.stage_decimals_2(q, decimals_4) %}
  {% set decimals_6 = sqleval.stage_decimals_3(q, decimals_5) %}
  {% set coarse_cells = sqleval.stage_coarse_cells(q, decimals_6) %}
  {% set snapped = sqleval.stage_snapped(q, coarse_cells) %}
  {% set on_the_grid = sqleval.stage_on_the_grid(q, snapped) %}
  {% set marked = sqleval.stage_marked(q, on_the_grid) %}
  {% set tally = sqleval.stage_tally(q, on_the_grid) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set levels = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn',
      'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'], ['_reference_influence', '_reference_switch',
      '_reference_drift', '_reference_extra']) + ['level', 'cluster_key', 'float32', 'case_weight', 'is_unscored',
      'price', 'cases', 'weight', 'square', 'cost', 'y', 'score', 'unlabeled_score', 'probability', 'pos', 'neg',
      'pos_square', 'neg_square', 'edge_rate', 'flag', 'unlabeled_flag', 'flagged', 'first_part', 'second_part',
      'third_part', 'is_named_segment', 'baseline_score', 'baseline_unlabeled_score', 'baseline_is_unscored',
      'baseline_float32', 'baseline_flag', 'baseline_flagged', 'baseline_unlabeled_flag', 'baseline_edge_rate',
      'flagged_reference_influence', 'flagged_reference_switch', 'flagged_reference_drift', 'flagged_reference_extra',
      'cost_reference_influence', 'cost_reference_switch', 'cost_reference_drift', 'cost_reference_extra',
      'mean_score_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'oe_ratio_reference_influence', 'is_row'],
      q.group_keys + ['level', 'level_precision', 'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp',
      'level_tn', 'level_pos_influence', 'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set with_totals = sqleval.stage_with_totals(q, losses) %}
  {% set influences = sqleval.stage_influences_10(q, with_totals) %}
  {% do return(sqleval.stage_influences_11(q, influences)) %}
{%- endmacro %}

{% macro as_reference(q, influences) -%}
  {% do return(sqleval.stage_references(q, influences)) %}
{%- endmacro %}

{% macro units_of_rows(q, influences) -%}
  {% do return(sqleval.stage_units(q, influences)) %}
{%- endmacro %}

{% macro units_of_clusters(q, influences) -%}
  {% set units = sqleval.stage_units_2(q, influences) %}
  {% set leverages = sqleval.stage_leverages(q, units) %}
  {% set leverages_2 = sqleval.stage_leverages_2(q, leverages) %}
  {% set pulls = sqleval.stage_pulls(q, leverages_2) %}
  {% do return(sqleval.stage_pulls_2(q, pulls)) %}
{%- endmacro %}

{% macro with_sums(q, spreads, units) -%}
  {% set added_up = sqleval.stage_added_up(q, units) %}
  {% set stacked = sqleval.union(q, [spreads, added_up], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn'],
      ['', '_square', '_value', '_share', '_size', '_scale']) + sqleval.of_metrics(['flagged', 'flagged_rate',
      'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'], ['_value',
      '_share', '_size', '_scale']) + sqleval.of_metrics(['f1', 'fbeta', 'lr_positive', 'lr_negative', 'odds_ratio',
      'lift', 'net_benefit', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness'], ['_value', '_centre',
      '_variance']) + ['uf', 'uu', 'uf_square', 'uu_square', 'n_unlabeled', 'n_unscored', 'pos_total', 'neg_total',
      'pos_total_square', 'neg_total_square', 'n', 'n_positive', 'known_positives', 'known_negatives', 'n_missing',
      'neg_scores', 'gaps_squared', 'gaps_expected', 'peak_recall', 'peak_fpr', 'n_invalid', 'log_loss_value',
      'brier_skill_value', 'oe_ratio_value', 'cost_value', 'roc_auc_value', 'gini_value', 'average_precision_value',
      'ks_value', 'partial_auc_value', 'roc_auc_error_value', 'brier_value', 'ece_value', 'mean_score_value', 'whole',
      'whole_square', 'whole_size', 'pos_size', 'neg_size', 'unseen', 'fewer', 'roc_auc_variance', 'gini_variance',
      'average_precision_variance', 'corrected_ap', 'log_loss_variance', 'brier_variance', 'bins_noise',
      'oe_ratio_share', 'oe_ratio_scale', 'oe_ratio_variance', 'oe_ratio_size', 'mean_score_share', 'mean_score_scale',
      'mean_score_variance', 'mean_score_size', 'z', 'effect'],
      q.group_keys + sqleval.of_metrics(q.constants.with_influences, ['_by_row', '_spread', '_with_reference',
      '_pull_squares']) + ['pos_total', 'neg_total', 'cost_by_row', 'cost_step_squares', 'cost_steps', 'cost_spread',
      'cost_pull_squares']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% do return(sqleval.stage_variances(q, agreed)) %}
{%- endmacro %}

{% macro effects(q, spreads, units) -%}
  {% set clusters = sqleval.stage_clusters(q, units) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set clusters_3 = sqleval.stage_clusters_3(q, clusters_2) %}
  {% set student = sqleval.stage_student(q, clusters_3) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked = sqleval.union(q, [spreads, student_5], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn'],
      ['', '_square', '_value', '_share', '_size', '_scale']) + sqleval.of_metrics(['flagged', 'flagged_rate',
      'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'], ['_value',
      '_share', '_size', '_scale']) + sqleval.of_metrics(['f1', 'fbeta', 'lr_positive', 'lr_negative', 'odds_ratio',
      'lift', 'net_benefit', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness'], ['_value', '_centre',
      '_variance']) + ['uf', 'uu', 'uf_square', 'uu_square', 'n_unlabeled', 'n_unscored', 'pos_total', 'neg_total',
      'pos_total_square', 'neg_total_square', 'n', 'n_positive', 'known_positives', 'known_negatives', 'n_missing',
      'neg_scores', 'gaps_squared', 'gaps_expected', 'peak_recall', 'peak_fpr', 'n_invalid', 'log_loss_value',
      'brier_skill_value', 'oe_ratio_value', 'cost_value', 'roc_auc_value', 'gini_value', 'average_precision_value',
      'ks_value', 'partial_auc_value', 'roc_auc_error_value', 'brier_value', 'ece_value', 'mean_score_value', 'whole',
      'whole_square', 'whole_size', 'pos_size', 'neg_size', 'unseen', 'fewer', 'roc_auc_variance', 'gini_variance',
      'average_precision_variance', 'corrected_ap', 'log_loss_variance', 'brier_variance', 'ece_variance', 'bins_noise',
      'oe_ratio_share', 'oe_ratio_scale', 'oe_ratio_variance', 'oe_ratio_size', 'mean_score_share', 'mean_score_scale',
      'mean_score_variance', 'mean_score_size', 'effect'],
      q.group_keys + sqleval.of_metrics(q.constants.with_influences, ['_by_row', '_spread', '_with_reference',
      '_pull_squares']) + ['pos_total', 'neg_total', 'clusters', 'cost_by_row', 'cost_step_squares', 'cost_steps',
      'cost_spread', 'cost_pull_squares', 'cluster_size', 'among_positives_z', 'among_negatives_z', 'among_flagged_z',
      'among_unflagged_z', 'among_labeled_z', 'among_scored_z', 'among_classes_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% set variances = sqleval.stage_variances(q, agreed) %}
  {% set counted = sqleval.stage_counted(q, variances) %}
  {% set effects = sqleval.stage_effects(q, counted) %}
  {% do return(sqleval.stage_effects_2(q, effects)) %}
{%- endmacro %}

{% macro no_effects(q, effects) -%}
  {% do return(sqleval.stage_no_effects(q, effects)) %}
{%- endmacro %}

{% macro bounds_adjusted(q, effects) -%}
  {% set no_method = sqleval.stage_no_method(q, effects) %}
  {% set intervals = sqleval.stage_intervals(q, no_method) %}
  {% set intervals_2 = sqleval.stage_intervals_2(q, intervals) %}
  {% set intervals_3 = sqleval.stage_intervals_3(q, intervals_2) %}
  {% set intervals_4 = sqleval.stage_intervals_4(q, intervals_3) %}
  {% set intervals_5 = sqleval.stage_intervals_5(q, intervals_4) %}
  {% set intervals_6 = sqleval.stage_intervals_6(q, intervals_5) %}
  {% do return(sqleval.stage_intervals_7(q, intervals_6)) %}
{%- endmacro %}

{% macro bounds_classic(q, effects) -%}
  {% set no_method = sqleval.stage_no_method(q, effects) %}
  {% set intervals = sqleval.stage_intervals_8(q, no_method) %}
  {% set intervals_2 = sqleval.stage_intervals_9(q, intervals) %}
  {% do return(sqleval.stage_intervals_10(q, intervals_2)) %}
{%- endmacro %}

{% macro fixed_by_budget(q, estimates) -%}
  {% do return(sqleval.stage_fixed(q, estimates)) %}
{%- endmacro %}

{% macro turned(q, influences) -%}
  {% set turned = sqleval.stage_turned(q, influences) %}
  {% do return(sqleval.stage_classes_2(q, turned)) %}
{%- endmacro %}

{% macro segments_reach(q, flagged) -%}
  {% set segments = sqleval.stage_segments(q, flagged) %}
  {% set reach = sqleval.stage_reach(q, segments) %}
  {% set with_reaches = sqleval.left_join(q, 'with_reaches', flagged, reach, q.group_keys + ['set_number', 'first_part',
      'second_part', 'third_part'], ['reach']) %}
  {% do return(sqleval.stage_whole_reach_2(q, with_reaches)) %}
{%- endmacro %}

{% macro of_the_difference(q, influences) -%}
  {% do return(sqleval.stage_differences(q, influences)) %}
{%- endmacro %}

{% macro paired_values(q, baseline_figures, figures) -%}
  {% set model_metrics = sqleval.stage_model_metrics(q, figures) %}
  {% set baseline_metrics = sqleval.stage_baseline_metrics(q, baseline_figures) %}
  {% set stacked = sqleval.union(q, [model_metrics, baseline_metrics], [q.group_keys + ['n', 'n_missing', 'n_positive',
      'pos_lightest', 'neg_lightest', 'pos_total', 'neg_total', 'tp_cases', 'fp_cases', 'fn_cases', 'tn_cases',
      'model_tp_value', 'model_fp_value', 'model_fn_value', 'model_tn_value', 'model_flagged_value',
      'model_flagged_rate_value', 'model_prevalence_value', 'model_accuracy_value', 'model_precision_value',
      'model_recall_value', 'model_specificity_value', 'model_npv_value', 'model_fpr_value', 'model_fnr_value',
      'model_fdr_value', 'model_balanced_accuracy_value', 'model_f1_value', 'model_fbeta_value', 'model_mcc_value',
      'model_kappa_value', 'model_jaccard_value', 'model_youden_value', 'model_markedness_value',
      'model_lr_positive_value', 'model_lr_negative_value', 'model_odds_ratio_value', 'model_lift_value',
      'model_net_benefit_value', 'model_roc_auc_value', 'model_gini_value', 'model_average_precision_value',
      'model_ks_value', 'model_partial_auc_value', 'model_roc_auc_error_value', 'model_log_loss_value',
      'model_brier_value', 'model_brier_skill_value', 'model_ece_value', 'model_oe_ratio_value',
      'model_mean_score_value', 'model_cost_value'], q.group_keys + ['pos_total', 'neg_total', 'baseline_tp_value',
      'baseline_fp_value', 'baseline_fn_value', 'baseline_tn_value', 'baseline_flagged_value',
      'baseline_flagged_rate_value', 'baseline_prevalence_value', 'baseline_accuracy_value', 'baseline_precision_value',
      'baseline_recall_value', 'baseline_specificity_value', 'baseline_npv_value', 'baseline_fpr_value',
      'baseline_fnr_value', 'baseline_fdr_value', 'baseline_balanced_accuracy_value', 'baseline_f1_value',
      'baseline_fbeta_value', 'baseline_mcc_value', 'baseline_kappa_value', 'baseline_jaccard_value',
      'baseline_youden_value', 'baseline_markedness_value', 'baseline_lr_positive_value', 'baseline_lr_negative_value',
      'baseline_odds_ratio_value', 'baseline_lift_value', 'baseline_net_benefit_value', 'baseline_roc_auc_value',
      'baseline_gini_value', 'baseline_average_precision_value', 'baseline_ks_value', 'baseline_partial_auc_value',
      'baseline_roc_auc_error_value', 'baseline_log_loss_value', 'baseline_brier_value', 'baseline_brier_skill_value',
      'baseline_ece_value', 'baseline_oe_ratio_value', 'baseline_mean_score_value', 'baseline_cost_value']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% do return(sqleval.stage_agreed(q, merged)) %}
{%- endmacro %}

{% macro sums_of_rows(q, paired_values, units) -%}
  {% set added_up = sqleval.stage_added_up(q, units) %}
  {% set stacked = sqleval.union(q, [paired_values, added_up], [q.group_keys + ['n', 'n_missing', 'n_positive',
      'pos_lightest', 'neg_lightest', 'pos_total', 'neg_total', 'tp_cases', 'fp_cases', 'fn_cases', 'tn_cases',
      'model_tp_value', 'model_fp_value', 'model_fn_value', 'model_tn_value', 'model_flagged_value',
      'model_flagged_rate_value', 'model_prevalence_value', 'model_accuracy_value', 'model_precision_value',
      'model_recall_value', 'model_specificity_value', 'model_npv_value', 'model_fpr_value', 'model_fnr_value',
      'model_fdr_value', 'model_balanced_accuracy_value', 'model_f1_value', 'model_fbeta_value', 'model_mcc_value',
      'model_kappa_value', 'model_jaccard_value', 'model_youden_value', 'model_markedness_value',
      'model_lr_positive_value', 'model_lr_negative_value', 'model_odds_ratio_value', 'model_lift_value',
      'model_net_benefit_value', 'model_roc_auc_value', 'model_gini_value', 'model_average_precision_value',
      'model_ks_value', 'model_partial_auc_value', 'model_roc_auc_error_value', 'model_log_loss_value',
      'model_brier_value', 'model_brier_skill_value', 'model_ece_value', 'model_oe_ratio_value',
      'model_mean_score_value', 'model_cost_value', 'baseline_tp_value', 'baseline_fp_value', 'baseline_fn_value',
      'baseline_tn_value', 'baseline_flagged_value', 'baseline_flagged_rate_value', 'baseline_prevalence_value',
      'baseline_accuracy_value', 'baseline_precision_value', 'baseline_recall_value', 'baseline_specificity_value',
      'baseline_npv_value', 'baseline_fpr_value', 'baseline_fnr_value', 'baseline_fdr_value',
      'baseline_balanced_accuracy_value', 'baseline_f1_value', 'baseline_fbeta_value', 'baseline_mcc_value',
      'baseline_kappa_value', 'baseline_jaccard_value', 'baseline_youden_value', 'baseline_markedness_value',
      'baseline_lr_positive_value', 'baseline_lr_negative_value', 'baseline_odds_ratio_value', 'baseline_lift_value',
      'baseline_net_benefit_value', 'baseline_roc_auc_value', 'baseline_gini_value', 'baseline_average_precision_value',
      'baseline_ks_value', 'baseline_partial_auc_value', 'baseline_roc_auc_error_value', 'baseline_log_loss_value',
      'baseline_brier_value', 'baseline_brier_skill_value', 'baseline_ece_value', 'baseline_oe_ratio_value',
      'baseline_mean_score_value', 'baseline_cost_value'], q.group_keys + sqleval.of_metrics(q.constants.of_the_counts,
      ['_by_row', '_pos_by_row', '_step_squares', '_steps', '_pos_step_squares', '_pos_steps', '_swap_squares',
      '_swaps']) + ['pos_total', 'neg_total', 'pos_total_square', 'neg_total_square', 'discordant', 'cost_by_row',
      'cost_pos_by_row', 'cost_step_squares', 'cost_steps', 'cost_pos_step_squares', 'cost_pos_steps',
      'cost_swap_squares', 'cost_swaps', 'mean_score_by_row', 'mean_score_pos_by_row', 'roc_auc_by_row',
      'roc_auc_pos_by_row', 'gini_by_row', 'gini_pos_by_row', 'average_precision_by_row',
      'average_precision_pos_by_row', 'log_loss_by_row', 'log_loss_pos_by_row', 'brier_by_row', 'brier_pos_by_row',
      'oe_ratio_by_row', 'oe_ratio_pos_by_row']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% do return(sqleval.stage_agreed(q, merged)) %}
{%- endmacro %}

{% macro sums_of_clusters(q, paired_values, units) -%}
  {% set clusters = sqleval.stage_clusters(q, units) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set clusters_3 = sqleval.stage_clusters_3(q, clusters_2) %}
  {% set stacked = sqleval.union(q, [paired_values, clusters_3], [q.group_keys + ['n', 'n_missing', 'n_positive',
      'pos_lightest', 'neg_lightest', 'pos_total', 'neg_total', 'tp_cases', 'fp_cases', 'fn_cases', 'tn_cases',
      'model_tp_value', 'model_fp_value', 'model_fn_value', 'model_tn_value', 'model_flagged_value',
      'model_flagged_rate_value', 'model_prevalence_value', 'model_accuracy_value', 'model_precision_value',
      'model_recall_value', 'model_specificity_value', 'model_npv_value', 'model_fpr_value', 'model_fnr_value',
      'model_fdr_value', 'model_balanced_accuracy_value', 'model_f1_value', 'model_fbeta_value', 'model_mcc_value',
      'model_kappa_value', 'model_jaccard_value', 'model_youden_value', 'model_markedness_value',
      'model_lr_positive_value', 'model_lr_negative_value', 'model_odds_ratio_value', 'model_lift_value',
      'model_net_benefit_value', 'model_roc_auc_value', 'model_gini_value', 'model_average_precision_value',
      'model_ks_value', 'model_partial_auc_value', 'model_roc_auc_error_value', 'model_log_loss_value',
      'model_brier_value', 'model_brier_skill_value', 'model_ece_value', 'model_oe_ratio_value',
      'model_mean_score_value', 'model_cost_value', 'baseline_tp_value', 'baseline_fp_value', 'baseline_fn_value',
      'baseline_tn_value', 'baseline_flagged_value', 'baseline_flagged_rate_value', 'baseline_prevalence_value',
      'baseline_accuracy_value', 'baseline_precision_value', 'baseline_recall_value', 'baseline_specificity_value',
      'baseline_npv_value', 'baseline_fpr_value', 'baseline_fnr_value', 'baseline_fdr_value',
      'baseline_balanced_accuracy_value', 'baseline_f1_value', 'baseline_fbeta_value', 'baseline_mcc_value',
      'baseline_kappa_value', 'baseline_jaccard_value', 'baseline_youden_value', 'baseline_markedness_value',
      'baseline_lr_positive_value', 'baseline_lr_negative_value', 'baseline_odds_ratio_value', 'baseline_lift_value',
      'baseline_net_benefit_value', 'baseline_roc_auc_value', 'baseline_gini_value', 'baseline_average_precision_value',
      'baseline_ks_value', 'baseline_partial_auc_value', 'baseline_roc_auc_error_value', 'baseline_log_loss_value',
      'baseline_brier_value', 'baseline_brier_skill_value', 'baseline_ece_value', 'baseline_oe_ratio_value',
      'baseline_mean_score_value', 'baseline_cost_value'], q.group_keys + sqleval.of_metrics(q.constants.of_the_counts,
      ['_by_row', '_pos_by_row', '_step_squares', '_steps', '_pos_step_squares', '_pos_steps', '_swap_squares',
      '_swaps', '_pull_squares']) + sqleval.of_metrics(['mean_score', 'roc_auc', 'gini', 'average_precision',
      'log_loss', 'brier', 'oe_ratio'], ['_by_row', '_pos_by_row', '_pull_squares']) + ['pos_total', 'neg_total',
      'clusters', 'pos_total_square', 'neg_total_square', 'cost_by_row', 'cost_pos_by_row', 'cost_step_squares',
      'cost_steps', 'cost_pos_step_squares', 'cost_pos_steps', 'cost_swap_squares', 'cost_swaps', 'cost_pull_squares',
      'among_positives_freedom', 'among_negatives_freedom', 'among_flagged_freedom', 'among_unflagged_freedom',
      'among_labeled_freedom', 'among_scored_freedom', 'among_classes_freedom']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% do return(sqleval.stage_agreed(q, merged)) %}
{%- endmacro %}

{% macro tests_of_rows(q, paired_rows) -%}
  {% set sizes = sqleval.stage_sizes(q, paired_rows) %}
  {% set sizes_2 = sqleval.stage_sizes_2(q, sizes) %}
  {% set sizes_3 = sqleval.stage_sizes_3(q, sizes_2) %}
  {% set each_metric_number = sqleval.stage_metric_rows(q, sizes_3) %}
  {% set budgeted = sqleval.stage_budgeted(q, each_metric_number) %}
  {% set paired_variances = sqleval.stage_paired_variances(q, budgeted) %}
  {% set paired_variances_2 = sqleval.stage_paired_variances_2(q, paired_variances) %}
  {% set paired_variances_3 = sqleval.stage_paired_variances_3(q, paired_variances_2) %}
  {% set paired_variances_4 = sqleval.stage_paired_variances_4(q, paired_variances_3) %}
  {% set paired_variances_5 = sqleval.stage_paired_variances_5(q, paired_variances_4) %}
  {% set student = sqleval.stage_student_6(q, paired_variances_5) %}
  {% set student_2 = sqleval.stage_student_7(q, student) %}
  {% set student_3 = sqleval.stage_student_8(q, student_2) %}
  {% set student_4 = sqleval.stage_student_9(q, student_3) %}
  {% set student_5 = sqleval.stage_student_10(q, student_4) %}
  {% set paired_tests = sqleval.stage_paired_tests(q, student_5) %}
  {% set paired_tests_2 = sqleval.stage_paired_tests_2(q, paired_tests) %}
  {% set paired_tests_3 = sqleval.stage_paired_tests_3(q, paired_tests_2) %}
  {% set paired_tests_4 = sqleval.stage_paired_tests_4(q, paired_tests_3) %}
  {% do return(sqleval.stage_paired_tests_5(q, paired_tests_4)) %}
{%- endmacro %}

{% macro tests_over_rows(q, paired_values) -%}
  {% set each_metric_number = sqleval.stage_metric_rows_2(q, paired_values) %}
  {% set gaps = sqleval.stage_gaps(q, each_metric_number) %}
  {% set shares = sqleval.stage_shares(q, gaps) %}
  {% set shares_2 = sqleval.stage_shares_2(q, shares) %}
  {% set means = sqleval.stage_means(q, shares_2) %}
  {% set summary = sqleval.stage_summary(q, means) %}
  {% set freedoms = sqleval.stage_freedoms(q, summary) %}
  {% set student = sqleval.stage_student_11(q, freedoms) %}
  {% set student_2 = sqleval.stage_student_7(q, student) %}
  {% set student_3 = sqleval.stage_student_8(q, student_2) %}
  {% set student_4 = sqleval.stage_student_9(q, student_3) %}
  {% set student_5 = sqleval.stage_student_12(q, student_4) %}
  {% set paired_tests = sqleval.stage_paired_tests_6(q, student_5) %}
  {% set paired_tests_2 = sqleval.stage_paired_tests_7(q, paired_tests) %}
  {% set paired_tests_3 = sqleval.stage_paired_tests_8(q, paired_tests_2) %}
  {% set paired_tests_4 = sqleval.stage_paired_tests_9(q, paired_tests_3) %}
  {% do return(sqleval.stage_paired_tests_5(q, paired_tests_4)) %}
{%- endmacro %}

{% macro tests_of_clusters(q, paired_clusters) -%}
  {% set counted = sqleval.stage_counted(q, paired_clusters) %}
  {% set sizes = sqleval.stage_sizes(q, counted) %}
  {% set sizes_2 = sqleval.stage_sizes_2(q, sizes) %}
  {% set sizes_3 = sqleval.stage_sizes_3(q, sizes_2) %}
  {% set each_metric_number = sqleval.stage_metric_rows_3(q, sizes_3) %}
  {% set budgeted = sqleval.stage_budgeted(q, each_metric_number) %}
  {% set paired_variances = sqleval.stage_paired_variances(q, budgeted) %}
  {% set paired_variances_2 = sqleval.stage_paired_variances_2(q, paired_variances) %}
  {% set paired_variances_3 = sqleval.stage_paired_variances_6(q, paired_variances_2) %}
  {% set paired_variances_4 = sqleval.stage_paired_variances_4(q, paired_variances_3) %}
  {% set paired_variances_5 = sqleval.stage_paired_variances_7(q, paired_variances_4) %}
  {% set paired_variances_6 = sqleval.stage_paired_variances_8(q, paired_variances_5) %}
  {% set student = sqleval.stage_student_11(q, paired_variances_6) %}
  {% set student_2 = sqleval.stage_student_7(q, student) %}
  {% set student_3 = sqleval.stage_student_8(q, student_2) %}
  {% set student_4 = sqleval.stage_student_9(q, student_3) %}
  {% set student_5 = sqleval.stage_student_12(q, student_4) %}
  {% set paired_tests = sqleval.stage_paired_tests(q, student_5) %}
  {% set paired_tests_2 = sqleval.stage_paired_tests_10(q, paired_tests) %}
  {% set paired_tests_3 = sqleval.stage_paired_tests_3(q, paired_tests_2) %}
  {% set paired_tests_4 = sqleval.stage_paired_tests_4(q, paired_tests_3) %}
  {% do return(sqleval.stage_paired_tests_5(q, paired_tests_4)) %}
{%- endmacro %}

{% macro tests_over_clusters(q, cases, paired_values) -%}
  {% set each_metric_number = sqleval.stage_metric_rows_2(q, paired_values) %}
  {% set gaps = sqleval.stage_gaps(q, each_metric_number) %}
  {% set shares = sqleval.stage_shares(q, gaps) %}
  {% set shares_2 = sqleval.stage_shares_2(q, shares) %}
  {% set means = sqleval.stage_means(q, shares_2) %}
  {% set means_2 = sqleval.stage_means_2(q, means) %}
  {% set summary = sqleval.stage_summary(q, means_2) %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set cells = sqleval.stage_cells_2(q, scored) %}
  {% set portions = sqleval.stage_portions(q, cells) %}
  {% set each_metric_number_2 = sqleval.stage_metric_rows_4(q, portions) %}
  {% set marked = sqleval.stage_marked(q, each_metric_number_2) %}
  {% set stacked = sqleval.union(q, [marked, means_2], [q.group_keys + q.overs + ['metric_number', 'cluster_key',
      'portion', 'is_row'], q.group_keys + q.overs + ['metric_number', 'part', 'mean_influence']]) %}
  {% set attached = sqleval.stage_attached_2(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set portions_2 = sqleval.stage_portions_2(q, rows) %}
  {% set units = sqleval.stage_units_3(q, portions_2) %}
  {% set leverages = sqleval.stage_leverages_3(q, units) %}
  {% set pulls = sqleval.stage_pulls_3(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_4(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_4(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set stacked_2 = sqleval.union(q, [summary, clusters_2], [q.group_keys + ['metric_number', 'variance', 'size',
      'n_groups', 'n_undefined', 'n_missing', 'model_value', 'baseline_value', 'n', 'widest'],
      q.group_keys + ['metric_number', 'clusters', 'mean_pull_squares', 'among_labeled_freedom']]) %}
  {% set merged = sqleval.stage_merged_2(q, stacked_2) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set clustered = sqleval.stage_clustered(q, counted) %}
  {% set freedoms = sqleval.stage_freedoms(q, clustered) %}
  {% set student = sqleval.stage_student_11(q, freedoms) %}
  {% set student_2 = sqleval.stage_student_7(q, student) %}
  {% set student_3 = sqleval.stage_student_8(q, student_2) %}
  {% set student_4 = sqleval.stage_student_9(q, student_3) %}
  {% set student_5 = sqleval.stage_student_12(q, student_4) %}
  {% set paired_tests = sqleval.stage_paired_tests_6(q, student_5) %}
  {% set paired_tests_2 = sqleval.stage_paired_tests_7(q, paired_tests) %}
  {% set paired_tests_3 = sqleval.stage_paired_tests_8(q, paired_tests_2) %}
  {% set paired_tests_4 = sqleval.stage_paired_tests_9(q, paired_tests_3) %}
  {% do return(sqleval.stage_paired_tests_5(q, paired_tests_4)) %}
{%- endmacro %}

{% macro gaps(q, paired_values) -%}
  {% set each_metric_number = sqleval.stage_metric_rows_5(q, paired_values) %}
  {% do return(sqleval.stage_gaps_2(q, each_metric_number)) %}
{%- endmacro %}

{% macro with_differences(q, estimates, tests) -%}
  {% set differences = sqleval.stage_differences_2(q, tests) %}
  {% do return(sqleval.left_join(q, 'with_differences', estimates, differences, q.group_keys, sqleval.of_metrics(['tp',
      'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity',
      'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks',
      'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece', 'oe_ratio', 'mean_score'],
      ['_difference', '_difference_low', '_difference_high']) + ['paired_n', 'paired_n_missing', 'paired_n_positive',
      'cost_difference', 'cost_difference_low', 'cost_difference_high'])) %}
{%- endmacro %}

{% macro compare_result(q, cases, tests) -%}
  {% set steps = sqleval.numbers(q, q.n_titles) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', tests, steps, ['step']) %}
  {% set titled = sqleval.stage_titled(q, with_steps) %}
  {% set baselines = sqleval.stage_baselines(q, titled) %}
  {% set valid = sqleval.stage_valid(q, baselines) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set unscored_share = sqleval.stage_unscored_share(q, cases) %}
  {% set many_unscored = sqleval.stage_many_unscored(q, unscored_share) %}
  {% set faults = sqleval.stage_faults(q, many_unscored) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_compare_result(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro compare_segments(q, cases, tests) -%}
  {% set steps = sqleval.numbers(q, q.n_titles) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', tests, steps, ['step']) %}
  {% set titled = sqleval.stage_titled(q, with_steps) %}
  {% set unplaced = sqleval.stage_unplaced(q, titled) %}
  {% set named = sqleval.stage_named(q, unplaced) %}
  {% set all_cases = sqleval.stage_all_cases(q, named) %}
  {% set baselines = sqleval.stage_baselines(q, all_cases) %}
  {% set valid = sqleval.stage_valid(q, baselines) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set unscored_share = sqleval.stage_unscored_share(q, cases) %}
  {% set many_unscored = sqleval.stage_many_unscored(q, unscored_share) %}
  {% set faults = sqleval.stage_faults(q, many_unscored) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_compare_segments(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro summary_of_rows(q, figures) -%}
  {% set each_metric_number = sqleval.stage_metric_rows_6(q, figures) %}
  {% set shares = sqleval.stage_shares_3(q, each_metric_number) %}
  {% set shares_2 = sqleval.stage_shares_2(q, shares) %}
  {% set means = sqleval.stage_means(q, shares_2) %}
  {% set summary = sqleval.stage_summary(q, means) %}
  {% set freedoms = sqleval.stage_freedoms(q, summary) %}
  {% set student = sqleval.stage_student_11(q, freedoms) %}
  {% set student_2 = sqleval.stage_student_7(q, student) %}
  {% set student_3 = sqleval.stage_student_8(q, student_2) %}
  {% set student_4 = sqleval.stage_student_9(q, student_3) %}
  {% set student_5 = sqleval.stage_student_12(q, student_4) %}
  {% set named = sqleval.stage_named_2(q, student_5) %}
  {% do return(sqleval.stage_mean(q, named)) %}
{%- endmacro %}

{% macro summary_of_clusters(q, cases, figures) -%}
  {% set each_metric_number = sqleval.stage_metric_rows_6(q, figures) %}
  {% set shares = sqleval.stage_shares_3(q, each_metric_number) %}
  {% set shares_2 = sqleval.stage_shares_2(q, shares) %}
  {% set means = sqleval.stage_means(q, shares_2) %}
  {% set means_2 = sqleval.stage_means_2(q, means) %}
  {% set summary = sqleval.stage_summary(q, means_2) %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set cells = sqleval.stage_cells_2(q, scored) %}
  {% set portions = sqleval.stage_portions(q, cells) %}
  {% set each_metric_number_2 = sqleval.stage_metric_rows_4(q, portions) %}
  {% set marked = sqleval.stage_marked(q, each_metric_number_2) %}
  {% set stacked = sqleval.union(q, [marked, means_2], [q.group_keys + q.overs + ['metric_number', 'cluster_key',
      'portion', 'is_row'], q.group_keys + q.overs + ['metric_number', 'part', 'mean_influence']]) %}
  {% set attached = sqleval.stage_attached_2(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set portions_2 = sqleval.stage_portions_2(q, rows) %}
  {% set units = sqleval.stage_units_3(q, portions_2) %}
  {% set leverages = sqleval.stage_leverages_3(q, units) %}
  {% set pulls = sqleval.stage_pulls_3(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_4(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_4(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set stacked_2 = sqleval.union(q, [summary, clusters_2], [q.group_keys + ['metric_number', 'mean', 'std',
      'variance', 'size', 'lowest', 'highest', 'n_groups', 'n_undefined', 'n_missing'], q.group_keys + ['metric_number',
      'clusters', 'mean_pull_squares', 'among_labeled_freedom']]) %}
  {% set merged = sqleval.stage_merged_2(q, stacked_2) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set clustered = sqleval.stage_clustered(q, counted) %}
  {% set freedoms = sqleval.stage_freedoms(q, clustered) %}
  {% set student = sqleval.stage_student_11(q, freedoms) %}
  {% set student_2 = sqleval.stage_student_7(q, student) %}
  {% set student_3 = sqleval.stage_student_8(q, student_2) %}
  {% set student_4 = sqleval.stage_student_9(q, student_3) %}
  {% set student_5 = sqleval.stage_student_12(q, student_4) %}
  {% set named = sqleval.stage_named_2(q, student_5) %}
  {% do return(sqleval.stage_mean(q, named)) %}
{%- endmacro %}

{% macro summarize_result(q, cases, summary) -%}
  {% set steps = sqleval.numbers(q, q.n_titles) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', summary, steps, ['step']) %}
  {% set titled = sqleval.stage_titled(q, with_steps) %}
  {% set valid = sqleval.stage_valid(q, titled) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_summarize_result(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro evaluate_result(q, estimates) -%}
  {% do return(sqleval.select_evaluate_result(q, sqleval.stage_positives_known(q, estimates))) %}
{%- endmacro %}

{% macro check_result(q, estimates) -%}
  {% set steps = sqleval.numbers(q, q.n_steps) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', estimates, steps, ['step']) %}
  {% set each_rule = sqleval.stage_each_rule(q, with_steps) %}
  {% set no_periods = sqleval.stage_no_periods(q, each_rule) %}
  {% set safeguards = sqleval.stage_safeguards(q, no_periods) %}
  {% set safeguards_2 = sqleval.stage_safeguards_2(q, safeguards) %}
  {% set safeguards_3 = sqleval.stage_safeguards_3(q, safeguards_2) %}
  {% set each_group = sqleval.stage_each_group(q, safeguards_3) %}
  {% set stacked = sqleval.union(q, [each_group, steps], [none, ['step']]) %}
  {% set groups_present = sqleval.stage_groups_present(q, stacked) %}
  {% set requirements = sqleval.stage_requirements(q, groups_present) %}
  {% set verdicts = sqleval.stage_verdicts(q, requirements) %}
  {% set verdicts_2 = sqleval.stage_verdicts_2(q, verdicts) %}
  {% set shown = sqleval.stage_shown(q, verdicts_2) %}
  {% set paired = sqleval.stage_paired_2(q, shown) %}
  {% set reasons = sqleval.stage_reasons(q, paired) %}
  {% do return(sqleval.select_check_result(q, sqleval.stage_kept_2(q, reasons))) %}
{%- endmacro %}

{% macro period_roles(q, estimates) -%}
  {% set spellings = sqleval.stage_spellings(q, estimates) %}
  {% set period_starts = sqleval.stage_period_starts(q, spellings) %}
  {% set period_starts_2 = sqleval.stage_period_starts_2(q, period_starts) %}
  {% set period_starts_3 = sqleval.stage_period_starts_3(q, period_starts_2) %}
  {% set period_starts_4 = sqleval.stage_period_starts_4(q, period_starts_3) %}
  {% set first_rows = sqleval.stage_first_rows(q, period_starts_4) %}
  {% set names = sqleval.stage_names(q, first_rows) %}
  {% set recency = sqleval.stage_recency(q, names) %}
  {% set ordering = sqleval.stage_ordering(q, recency) %}
  {% set roles = sqleval.stage_roles(q, ordering) %}
  {% set roles_2 = sqleval.stage_roles_2(q, roles) %}
  {% set roles_3 = sqleval.stage_roles_3(q, roles_2) %}
  {% set clocks = sqleval.stage_clocks(q, roles_3) %}
  {% set ages = sqleval.stage_ages(q, clocks) %}
  {% set ages_2 = sqleval.stage_ages_2(q, ages) %}
  {% set least_age = sqleval.stage_least_age(q, ages_2) %}
  {% do return(sqleval.stage_periods_in_use(q, least_age)) %}
{%- endmacro %}

{% macro period_clusters(q, roles, units) -%}
  {% set weights = sqleval.stage_weights(q, roles) %}
  {% set marked = sqleval.stage_marked(q, weights) %}
  {% set marked_2 = sqleval.stage_marked(q, units) %}
  {% set stacked = sqleval.union(q, [marked_2, weights], [q.group_keys + ['split_1', 'cluster_key', 'tp_whole_pull',
      'fp_whole_pull', 'fn_whole_pull', 'tn_whole_pull', 'flagged_whole_pull', 'flagged_rate_whole_pull',
      'prevalence_whole_pull', 'accuracy_whole_pull', 'precision_whole_pull', 'recall_whole_pull',
      'specificity_whole_pull', 'npv_whole_pull', 'fpr_whole_pull', 'fnr_whole_pull', 'fdr_whole_pull',
      'balanced_accuracy_whole_pull', 'f1_whole_pull', 'fbeta_whole_pull', 'mcc_whole_pull', 'kappa_whole_pull',
      'jaccard_whole_pull', 'youden_whole_pull', 'markedness_whole_pull', 'lr_positive_whole_pull',
      'lr_negative_whole_pull', 'odds_ratio_whole_pull', 'lift_whole_pull', 'net_benefit_whole_pull', 'cost_whole_pull',
      'mean_score_whole_pull', 'roc_auc_whole_pull', 'gini_whole_pull', 'average_precision_whole_pull', 'ks_whole_pull',
      'log_loss_whole_pull', 'brier_whole_pull', 'ece_whole_pull', 'oe_ratio_whole_pull', 'is_row'],
      q.group_keys + ['split_1', 'labeled_weight', 'scored_weight']]) %}
  {% set attached = sqleval.stage_attached_3(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set shared_clusters = sqleval.stage_shared_clusters(q, rows) %}
  {% set covariances = sqleval.stage_covariances(q, shared_clusters) %}
  {% set stacked_2 = sqleval.union(q, [marked, covariances], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn',
      'tn'], ['', '_value', '_by_row', '_spread', '_pull_squares', '_low', '_high', '_difference', '_difference_low',
      '_difference_high']) + sqleval.of_metrics(['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision',
      'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'f1', 'fbeta', 'jaccard', 'lr_positive', 'lr_negative',
      'odds_ratio', 'lift', 'net_benefit', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness', 'roc_auc',
      'gini', 'average_precision', 'ks'], ['_value', '_by_row', '_spread', '_pull_squares', '_low', '_high',
      '_difference', '_difference_low', '_difference_high']) + sqleval.of_metrics(['log_loss', 'oe_ratio', 'brier',
      'ece', 'mean_score'], ['_value', '_pull_squares', '_low', '_high', '_difference', '_difference_low',
      '_difference_high']) + sqleval.of_metrics(['brier_skill', 'partial_auc', 'roc_auc_error'], ['_value', '_low',
      '_high', '_difference', '_difference_low', '_difference_high']) + ['split_1', 'uf', 'uu', 'n_unlabeled',
      'n_unscored', 'pos_total', 'neg_total', 'n', 'n_positive', 'known_positives', 'known_negatives', 'n_missing',
      'n_invalid', 'cost_value', 'clusters', 'cost_by_row', 'cost_spread', 'cost_pull_squares', 'cost_low', 'cost_high',
      'cost_difference', 'cost_difference_low', 'cost_difference_high', 'paired_n', 'paired_n_missing',
      'paired_n_positive', 'is_current', 'is_reference', 'period_fault', 'age', 'least_age', 'labeled_weight',
      'scored_weight', 'is_row'], q.group_keys + ['split_1', 'tp_covariance', 'fp_covariance', 'fn_covariance',
      'tn_covariance', 'flagged_covariance', 'flagged_rate_covariance', 'prevalence_covariance', 'accuracy_covariance',
      'precision_covariance', 'recall_covariance', 'specificity_covariance', 'npv_covariance', 'fpr_covariance',
      'fnr_covariance', 'fdr_covariance', 'balanced_accuracy_covariance', 'f1_covariance', 'fbeta_covariance',
      'mcc_covariance', 'kappa_covariance', 'jaccard_covariance', 'youden_covariance', 'markedness_covariance',
      'lr_positive_covariance', 'lr_negative_covariance', 'odds_ratio_covariance', 'lift_covariance',
      'net_benefit_covariance', 'roc_auc_covariance', 'gini_covariance', 'average_precision_covariance',
      'ks_covariance', 'log_loss_covariance', 'brier_covariance', 'ece_covariance', 'oe_ratio_covariance',
      'mean_score_covariance', 'cost_covariance']]) %}
  {% set attached_2 = sqleval.stage_attached_4(q, stacked_2) %}
  {% set rows_2 = sqleval.stage_rows(q, attached_2) %}
  {% set correlations = sqleval.stage_correlations(q, rows_2) %}
  {% set correlations_2 = sqleval.stage_correlations_2(q, correlations) %}
  {% set correlations_3 = sqleval.stage_correlations_3(q, correlations_2) %}
  {% do return(sqleval.stage_correlations_4(q, correlations_3)) %}
{%- endmacro %}

{% macro check_changes(q, roles) -%}
  {% set tested = sqleval.stage_tested(q, roles) %}
  {% set steps = sqleval.numbers(q, q.n_steps) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', tested, steps, ['step']) %}
  {% set each_rule = sqleval.stage_each_rule(q, with_steps) %}
  {% set periods = sqleval.stage_periods(q, each_rule) %}
  {% set margins = sqleval.stage_margins(q, periods) %}
  {% set contrast = sqleval.stage_contrast(q, margins) %}
  {% set contrast_2 = sqleval.stage_contrast_2(q, contrast) %}
  {% set contrast_3 = sqleval.stage_contrast_3(q, contrast_2) %}
  {% set contrast_4 = sqleval.stage_contrast_4(q, contrast_3) %}
  {% set changes = sqleval.stage_changes(q, contrast_4) %}
  {% set safeguards = sqleval.stage_safeguards_4(q, changes) %}
  {% set safeguards_2 = sqleval.stage_safeguards_5(q, safeguards) %}
  {% set safeguards_3 = sqleval.stage_safeguards_6(q, safeguards_2) %}
  {% set each_group = sqleval.stage_each_group(q, safeguards_3) %}
  {% set stacked = sqleval.union(q, [each_group, steps], [none, ['step']]) %}
  {% set groups_present = sqleval.stage_groups_present(q, stacked) %}
  {% set requirements = sqleval.stage_requirements(q, groups_present) %}
  {% set verdicts = sqleval.stage_verdicts(q, requirements) %}
  {% set verdicts_2 = sqleval.stage_verdicts_2(q, verdicts) %}
  {% set shown = sqleval.stage_shown_2(q, verdicts_2) %}
  {% set paired = sqleval.stage_paired_2(q, shown) %}
  {% set reasons = sqleval.stage_reasons(q, paired) %}
  {% do return(sqleval.select_check_changes(q, sqleval.stage_kept_2(q, reasons))) %}
{%- endmacro %}

{% macro segment_clusters(q, estimates, units) -%}
  {% set named = sqleval.stage_named_3(q, estimates) %}
  {% set roles = sqleval.stage_roles_4(q, named) %}
  {% set marked = sqleval.stage_marked(q, roles) %}
  {% set named_2 = sqleval.stage_named_3(q, units) %}
  {% set roles_2 = sqleval.stage_roles_4(q, named_2) %}
  {% set shared_clusters = sqleval.stage_shared_clusters_2(q, roles_2) %}
  {% set covariances = sqleval.stage_covariances_2(q, shared_clusters) %}
  {% set stacked = sqleval.union(q, [marked, covariances], [q.group_keys + sqleval.of_metrics(['tp', 'fp', 'fn', 'tn'],
      ['', '_square', '_value', '_by_row', '_spread', '_with_reference', '_pull_squares', '_low',
      '_high']) + sqleval.of_metrics(['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'f1', 'fbeta', 'jaccard', 'lr_positive', 'lr_negative', 'odds_ratio',
      'lift', 'net_benefit', 'log_loss', 'oe_ratio', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness',
      'roc_auc', 'gini', 'average_precision', 'ks', 'brier', 'ece', 'mean_score'], ['_value', '_by_row', '_spread',
      '_with_reference', '_pull_squares', '_low', '_high']) + sqleval.of_metrics(['brier_skill', 'partial_auc',
      'roc_auc_error'], ['_value', '_low', '_high']) + ['first_part', 'second_part', 'third_part', 'set_number', 'uf',
      'uu', 'uf_square', 'uu_square', 'n_unlabeled', 'n_unscored', 'pos_total', 'neg_total', 'pos_total_square',
      'neg_total_square', 'n', 'n_positive', 'n_missing', 'n_invalid', 'cost_value', 'whole_square', 'clusters',
      'cost_low', 'cost_high', 'is_named_segment', 'reference_set', 'reference_weight', 'is_row'],
      q.group_keys + ['first_part', 'second_part', 'third_part', 'set_number', 'tp_covariance', 'fp_covariance',
      'fn_covariance', 'tn_covariance', 'flagged_covariance', 'flagged_rate_covariance', 'prevalence_covariance',
      'accuracy_covariance', 'precision_covariance', 'recall_covariance', 'specificity_covariance', 'npv_covariance',
      'fpr_covariance', 'fnr_covariance', 'fdr_covariance', 'balanced_accuracy_covariance', 'f1_covariance',
      'fbeta_covariance', 'mcc_covariance', 'kappa_covariance', 'jaccard_covariance', 'youden_covariance',
      'markedness_covariance', 'lr_positive_covariance', 'lr_negative_covariance', 'odds_ratio_covariance',
      'lift_covariance', 'net_benefit_covariance', 'roc_auc_covariance', 'gini_covariance',
      'average_precision_covariance', 'ks_covariance', 'log_loss_covariance', 'brier_covariance', 'ece_covariance',
      'oe_ratio_covariance', 'mean_score_covariance']]) %}
  {% set attached = sqleval.stage_attached_5(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set correlations = sqleval.stage_correlations_5(q, rows) %}
  {% set correlations_2 = sqleval.stage_correlations_6(q, correlations) %}
  {% set correlations_3 = sqleval.stage_correlations_3(q, correlations_2) %}
  {% do return(sqleval.stage_correlations_4(q, correlations_3)) %}
{%- endmacro %}

{% macro segments_within(q, segments) -%}
  {% set named = sqleval.stage_named_3(q, segments) %}
  {% set within_whole = sqleval.stage_within_whole(q, named) %}
  {% set within_whole_2 = sqleval.stage_within_whole_2(q, within_whole) %}
  {% set within_whole_3 = sqleval.stage_within_whole_3(q, within_whole_2) %}
  {% set within_whole_4 = sqleval.stage_within_whole_4(q, within_whole_3) %}
  {% set within_whole_5 = sqleval.stage_within_whole_5(q, within_whole_4) %}
  {% set within_whole_6 = sqleval.stage_within_whole_6(q, within_whole_5) %}
  {% do return(sqleval.stage_correlations_7(q, within_whole_6)) %}
{%- endmacro %}

{% macro contrast_result(q, segments) -%}
  {% set steps = sqleval.numbers(q, q.n_figures) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', segments, steps, ['step']) %}
  {% set each_metric = sqleval.stage_each_metric(q, with_steps) %}
  {% set named = sqleval.stage_named(q, each_metric) %}
  {% set whole = sqleval.stage_whole(q, named) %}
  {% set reference = sqleval.stage_reference(q, whole) %}
  {% set valid = sqleval.stage_valid_2(q, reference) %}
  {% set contrast = sqleval.stage_contrast(q, valid) %}
  {% set contrast_2 = sqleval.stage_contrast_5(q, contrast) %}
  {% set contrast_3 = sqleval.stage_contrast_6(q, contrast_2) %}
  {% set contrast_4 = sqleval.stage_contrast_7(q, contrast_3) %}
  {% set contrast_5 = sqleval.stage_contrast_8(q, contrast_4) %}
  {% set contrast_6 = sqleval.stage_contrast_4(q, contrast_5) %}
  {% set contrast_7 = sqleval.stage_contrast_9(q, contrast_6) %}
  {% set shortfalls = sqleval.stage_shortfalls(q, contrast_7) %}
  {% set positives_known = sqleval.stage_positives_known(q, shortfalls) %}
  {% do return(sqleval.select_contrast_result(q, sqleval.stage_kept_2(q, positives_known))) %}
{%- endmacro %}

{% macro quantiles(q, cases) -%}
  {% do return(sqleval.quantiles_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% do return(sqleval.stage_quantiles(q, sweep)) %}
{%- endmacro %}

{% macro quantiles_in_ranges(q, cases) -%}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% do return(sqleval.stage_quantiles(q, sweep)) %}
{%- endmacro %}

{% macro starts(q, cases) -%}
  {% do return(sqleval.starts_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set quantiles = sqleval.stage_quantiles(q, sweep) %}
  {% set distinct_values = sqleval.stage_distinct_values(q, quantiles) %}
  {% set own_values = sqleval.stage_own_values(q, distinct_values) %}
  {% set own_values_2 = sqleval.stage_own_values_2(q, own_values) %}
  {% set starts = sqleval.stage_starts(q, own_values_2) %}
  {% do return(sqleval.stage_numbered_starts(q, starts)) %}
{%- endmacro %}

{% macro starts_in_ranges(q, cases) -%}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set quantiles = sqleval.stage_quantiles(q, sweep) %}
  {% set ranged_2 = sqleval.stage_ranged(q, quantiles) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_4(q, ranged_2) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_3(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set distinct_values = sqleval.stage_distinct_values_2(q, with_offsets_2) %}
  {% set own_values = sqleval.stage_own_values(q, distinct_values) %}
  {% set own_values_2 = sqleval.stage_own_values_2(q, own_values) %}
  {% set starts = sqleval.stage_starts(q, own_values_2) %}
  {% do return(sqleval.stage_numbered_starts(q, starts)) %}
{%- endmacro %}

{% macro period_faults(q, cases) -%}
  {% set distinct_periods = sqleval.stage_distinct_periods(q, cases) %}
  {% set spellings = sqleval.stage_spellings(q, distinct_periods) %}
  {% set period_starts = sqleval.stage_period_starts(q, spellings) %}
  {% set period_starts_2 = sqleval.stage_period_starts_2(q, period_starts) %}
  {% set period_starts_3 = sqleval.stage_period_starts_3(q, period_starts_2) %}
  {% set period_starts_4 = sqleval.stage_period_starts_4(q, period_starts_3) %}
  {% set first_rows = sqleval.stage_first_rows(q, period_starts_4) %}
  {% set names = sqleval.stage_names_2(q, first_rows) %}
  {% set recency = sqleval.stage_recency(q, names) %}
  {% set ordering = sqleval.stage_ordering(q, recency) %}
  {% set references = sqleval.stage_references_2(q, ordering) %}
  {% do return(sqleval.stage_period_faults(q, references)) %}
{%- endmacro %}

{% macro bands_quantiles(q, period_faults, placed) -%}
  {% set amounts = sqleval.stage_amounts(q, placed) %}
  {% set levels = sqleval.stage_levels_3(q, amounts) %}
  {% set cells = sqleval.stage_cells_3(q, levels) %}
  {% set each_period = sqleval.stage_each_period(q, cells) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', each_period, steps, ['step']) %}
  {% set empty_bands = sqleval.stage_empty_bands(q, with_steps) %}
  {% set stacked = sqleval.union(q, [cells, empty_bands], [none, q.group_keys + ['split_1', 'level', 'n',
      'positives']]) %}
  {% set pooled = sqleval.stage_pooled(q, stacked) %}
  {% set filled = sqleval.stage_filled(q, pooled) %}
  {% set edges = sqleval.stage_edges(q, filled) %}
  {% set scorecard = sqleval.stage_scorecard(q, edges) %}
  {% set scorecard_2 = sqleval.stage_scorecard_2(q, scorecard) %}
  {% set valid = sqleval.stage_valid(q, scorecard_2) %}
  {% set confusion = sqleval.stage_confusion(q, placed) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set faults = sqleval.stage_faults(q, period_faults) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_bands_quantiles(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro drift_quantiles(q, period_faults, placed) -%}
  {% set levels = sqleval.stage_levels_4(q, placed) %}
  {% set cells = sqleval.stage_cells_4(q, levels) %}
  {% set pooled = sqleval.stage_pooled_2(q, cells) %}
  {% set reference = sqleval.stage_reference_2(q, pooled) %}
  {% set reference_2 = sqleval.stage_reference_3(q, reference) %}
  {% set absent = sqleval.stage_absent(q, reference_2) %}
  {% set shares = sqleval.stage_shares_4(q, absent) %}
  {% set drift = sqleval.stage_drift(q, shares) %}
  {% set valid = sqleval.stage_valid(q, drift) %}
  {% set confusion = sqleval.stage_confusion(q, placed) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set categories = sqleval.stage_categories(q, placed) %}
  {% set counted = sqleval.stage_counted_2(q, categories) %}
  {% set too_many = sqleval.stage_too_many(q, counted) %}
  {% set faults = sqleval.stage_faults(q, too_many) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set faults_2 = sqleval.stage_faults(q, period_faults) %}
  {% set with_faults_2 = sqleval.cross_join(q, 'with_faults', objected, faults_2, ['n_faults']) %}
  {% set objected_2 = sqleval.stage_objected(q, with_faults_2) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected_2) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_drift_quantiles(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro bands_listed(q, cases, period_faults) -%}
  {% set amounts = sqleval.stage_amounts(q, cases) %}
  {% set placed = sqleval.stage_placed(q, amounts) %}
  {% set levels = sqleval.stage_levels_3(q, placed) %}
  {% set cells = sqleval.stage_cells_3(q, levels) %}
  {% set each_period = sqleval.stage_each_period(q, cells) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', each_period, steps, ['step']) %}
  {% set empty_bands = sqleval.stage_empty_bands(q, with_steps) %}
  {% set stacked = sqleval.union(q, [cells, empty_bands], [none, q.group_keys + ['split_1', 'level', 'n',
      'positives']]) %}
  {% set pooled = sqleval.stage_pooled(q, stacked) %}
  {% set filled = sqleval.stage_filled(q, pooled) %}
  {% set edges = sqleval.stage_edges_2(q, filled) %}
  {% set scorecard = sqleval.stage_scorecard(q, edges) %}
  {% set scorecard_2 = sqleval.stage_scorecard_2(q, scorecard) %}
  {% set valid = sqleval.stage_valid(q, scorecard_2) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set faults = sqleval.stage_faults(q, period_faults) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_bands_quantiles(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro drift_listed(q, cases, period_faults) -%}
  {% set placed = sqleval.stage_placed(q, cases) %}
  {% set levels = sqleval.stage_levels_4(q, placed) %}
  {% set cells = sqleval.stage_cells_4(q, levels) %}
  {% set pooled = sqleval.stage_pooled_2(q, cells) %}
  {% set reference = sqleval.stage_reference_2(q, pooled) %}
  {% set reference_2 = sqleval.stage_reference_3(q, reference) %}
  {% set absent = sqleval.stage_absent(q, reference_2) %}
  {% set shares = sqleval.stage_shares_4(q, absent) %}
  {% set drift = sqleval.stage_drift(q, shares) %}
  {% set valid = sqleval.stage_valid(q, drift) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set categories = sqleval.stage_categories(q, cases) %}
  {% set counted = sqleval.stage_counted_2(q, categories) %}
  {% set too_many = sqleval.stage_too_many(q, counted) %}
  {% set faults = sqleval.stage_faults(q, too_many) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set times = sqleval.stage_times(q, cases) %}
  {% set faults_2 = sqleval.stage_faults_2(q, times) %}
  {% set stacked = sqleval.union(q, [objected, faults_2], [q.group_keys + ['n_invalid'],
      q.group_keys + ['n_faults']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set objected_2 = sqleval.stage_objected(q, merged) %}
  {% set faults_3 = sqleval.stage_faults(q, period_faults) %}
  {% set with_faults_2 = sqleval.cross_join(q, 'with_faults', objected_2, faults_3, ['n_faults']) %}
  {% set objected_3 = sqleval.stage_objected(q, with_faults_2) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected_3) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_drift_quantiles(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro confusion_numbered(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set steps = sqleval.numbers(q, 4) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', confusion, steps, ['step']) %}
  {% set each_cell = sqleval.stage_each_cell(q, with_steps) %}
  {% set valid = sqleval.stage_valid(q, each_cell) %}
  {% set improbable = sqleval.stage_improbable(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_confusion_numbered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro budget_confusion_numbered(q, flagged) -%}
  {% set confusion = sqleval.stage_confusion_2(q, flagged) %}
  {% set steps = sqleval.numbers(q, 4) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', confusion, steps, ['step']) %}
  {% set each_cell = sqleval.stage_each_cell(q, with_steps) %}
  {% set valid = sqleval.stage_valid(q, each_cell) %}
  {% set improbable = sqleval.stage_improbable(q, flagged) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_budget_confusion_numbered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro confusion_named(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set spellings = sqleval.stage_spellings_2(q, cases) %}
  {% set with_spellings = sqleval.cross_join(q, 'with_spellings', confusion, spellings, ['yes_spelled',
      'no_spelled']) %}
  {% set steps = sqleval.numbers(q, 4) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', with_spellings, steps, ['step']) %}
  {% set each_cell = sqleval.stage_each_cell_2(q, with_steps) %}
  {% set valid = sqleval.stage_valid(q, each_cell) %}
  {% set improbable = sqleval.stage_improbable(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_confusion_numbered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro budget_confusion_named(q, flagged) -%}
  {% set confusion = sqleval.stage_confusion_2(q, flagged) %}
  {% set spellings = sqleval.stage_spellings_2(q, flagged) %}
  {% set with_spellings = sqleval.cross_join(q, 'with_spellings', confusion, spellings, ['yes_spelled',
      'no_spelled']) %}
  {% set steps = sqleval.numbers(q, 4) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', with_spellings, steps, ['step']) %}
  {% set each_cell = sqleval.stage_each_cell_2(q, with_steps) %}
  {% set valid = sqleval.stage_valid(q, each_cell) %}
  {% set improbable = sqleval.stage_improbable(q, flagged) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_budget_confusion_numbered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro confusion_classes(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned_3(q, inputs) %}
  {% set coded = sqleval.stage_coded_2(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_11(q, coded) %}
  {% set observations = sqleval.stage_observations_6(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_7(q, observations) %}
  {% set groups = sqleval.stage_groups(q, observations_2) %}
  {% set cells = sqleval.stage_cells_5(q, observations_2) %}
  {% set steps = sqleval.numbers(q, 2) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', cells, steps, ['step']) %}
  {% set each_side = sqleval.stage_each_side(q, with_steps) %}
  {% set class_names = sqleval.stage_class_names(q, each_side) %}
  {% set sized = sqleval.stage_sized(q, class_names) %}
  {% set few = sqleval.stage_few(q, sized) %}
  {% set actual_classes = sqleval.stage_actual_classes(q, few) %}
  {% set with_actual_classes = sqleval.cross_join(q, 'with_actual_classes', groups, actual_classes, ['label',
      'actual']) %}
  {% set guessed_classes = sqleval.stage_guessed_classes(q, few) %}
  {% set with_guessed_classes = sqleval.cross_join(q, 'with_guessed_classes', with_actual_classes, guessed_classes,
      ['guess', 'predicted']) %}
  {% set stacked = sqleval.union(q, [with_guessed_classes, cells], [q.group_keys + ['label', 'actual', 'guess',
      'predicted'], q.group_keys + ['label', 'guess', 'amount']]) %}
  {% set matrix = sqleval.stage_matrix(q, stacked) %}
  {% set valid = sqleval.stage_valid(q, matrix) %}
  {% set confusion = sqleval.stage_confusion(q, observations_2) %}
  {% set audit = sqleval.stage_audit_2(q, confusion) %}
  {% set spellings = sqleval.stage_spellings_3(q, each_side) %}
  {% set class_sides = sqleval.stage_class_sides(q, spellings) %}
  {% set class_forms = sqleval.stage_class_forms(q, class_sides) %}
  {% set fractions = sqleval.stage_fractions(q, class_forms) %}
  {% set scores_as_classes = sqleval.stage_scores_as_classes(q, fractions) %}
  {% set faults = sqleval.stage_faults(q, scores_as_classes) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set counted = sqleval.stage_counted_3(q, class_names) %}
  {% set too_many = sqleval.stage_too_many_2(q, counted) %}
  {% set faults_2 = sqleval.stage_faults(q, too_many) %}
  {% set with_faults_2 = sqleval.cross_join(q, 'with_faults', objected, faults_2, ['n_faults']) %}
  {% set objected_2 = sqleval.stage_objected(q, with_faults_2) %}
  {% set spelled_twice = sqleval.stage_spelled_twice(q, spellings) %}
  {% set faults_3 = sqleval.stage_faults(q, spelled_twice) %}
  {% set with_faults_3 = sqleval.cross_join(q, 'with_faults', objected_2, faults_3, ['n_faults']) %}
  {% set objected_3 = sqleval.stage_objected(q, with_faults_3) %}
  {% set vocabularies = sqleval.stage_vocabularies(q, class_sides) %}
  {% set unlike = sqleval.stage_unlike(q, vocabularies) %}
  {% set faults_4 = sqleval.stage_faults(q, unlike) %}
  {% set with_faults_4 = sqleval.cross_join(q, 'with_faults', objected_3, faults_4, ['n_faults']) %}
  {% set objected_4 = sqleval.stage_objected(q, with_faults_4) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected_4) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_confusion_numbered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro sweep_steps(q, cases) -%}
  {% set buckets = sqleval.stage_buckets_3(q, cases) %}
  {% set tally = sqleval.stage_tally(q, buckets) %}
  {% set levels = sqleval.stage_levels_2(q, tally) %}
  {% set groups = sqleval.stage_groups(q, tally) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked = sqleval.union(q, [levels, empty_levels], [none, none]) %}
  {% set tally_2 = sqleval.stage_tally(q, stacked) %}
  {% set sweep = sqleval.stage_sweep(q, tally_2) %}
  {% set thresholds = sqleval.stage_thresholds(q, sweep) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid(q, in_range) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_sweep_steps(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro sweep_list(q, cases) -%}
  {% set buckets = sqleval.stage_buckets_4(q, cases) %}
  {% set tally = sqleval.stage_tally(q, buckets) %}
  {% set levels = sqleval.stage_levels_2(q, tally) %}
  {% set groups = sqleval.stage_groups(q, tally) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked = sqleval.union(q, [levels, empty_levels], [none, none]) %}
  {% set tally_2 = sqleval.stage_tally(q, stacked) %}
  {% set sweep = sqleval.stage_sweep(q, tally_2) %}
  {% set thresholds = sqleval.stage_thresholds_2(q, sweep) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid(q, in_range) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_sweep_steps(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro sweep_all(q, cases) -%}
  {% do return(sqleval.sweep_all_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, empty_group], [none, none]) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, stacked) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid(q, in_range) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_sweep_steps(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro sweep_all_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, empty_group], [none, none]) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, stacked) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid(q, in_range) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_sweep_steps(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro roc_whole(q, cases) -%}
  {% do return(sqleval.roc_whole_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, nobody, empty_group], [none, none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_roc_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro roc_whole_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, nobody, empty_group], [none, none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_roc_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro roc_thinned(q, cases) -%}
  {% do return(sqleval.roc_thinned_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set counted = sqleval.stage_counted_4(q, sweep) %}
  {% set stretches = sqleval.stage_stretches(q, counted) %}
  {% set thinned = sqleval.stage_thinned(q, stretches) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thinned, nobody, empty_group], [none, none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_roc_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro roc_thinned_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set ranged_2 = sqleval.stage_ranged(q, sweep) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_4(q, ranged_2) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_3(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set counted = sqleval.stage_counted_5(q, with_offsets_2) %}
  {% set stretches = sqleval.stage_stretches(q, counted) %}
  {% set thinned = sqleval.stage_thinned(q, stretches) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thinned, nobody, empty_group], [none, none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_roc_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro pr_whole(q, cases) -%}
  {% do return(sqleval.pr_whole_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, empty_group], [none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_pr_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro pr_whole_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, empty_group], [none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_pr_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro pr_thinned(q, cases) -%}
  {% do return(sqleval.pr_thinned_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set counted = sqleval.stage_counted_4(q, sweep) %}
  {% set stretches = sqleval.stage_stretches_2(q, counted) %}
  {% set thinned = sqleval.stage_thinned(q, stretches) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thinned, empty_group], [none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_pr_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro pr_thinned_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set ranged_2 = sqleval.stage_ranged(q, sweep) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_4(q, ranged_2) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_3(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set counted = sqleval.stage_counted_5(q, with_offsets_2) %}
  {% set stretches = sqleval.stage_stretches_2(q, counted) %}
  {% set thinned = sqleval.stage_thinned(q, stretches) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thinned, empty_group], [none, none]) %}
  {% set sizes = sqleval.stage_sizes_5(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, sizes) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_pr_whole(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro best_threshold_fixed(q, cases) -%}
  {% do return(sqleval.best_threshold_fixed_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set fixed_costs = sqleval.stage_fixed_costs(q, confusion) %}
  {% set baselines = sqleval.stage_baselines_2(q, fixed_costs) %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set highest = sqleval.stage_highest(q, scored) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_5(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, nobody], [none, none]) %}
  {% set fixed_costs_2 = sqleval.stage_fixed_costs(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, fixed_costs_2) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set objectives = sqleval.stage_objectives(q, in_range) %}
  {% set candidates = sqleval.stage_candidates(q, objectives) %}
  {% set best = sqleval.stage_best(q, candidates) %}
  {% set stacked_2 = sqleval.union(q, [baselines, best], [q.group_keys + ['n_missing', 'pos_total', 'neg_total',
      'cost_at_half', 'cost_flag_all', 'cost_flag_none'], q.group_keys + ['pos_total', 'neg_total', 'score', 'tp', 'fp',
      'fn', 'tn', 'cost']]) %}
  {% set merged = sqleval.stage_merged(q, stacked_2) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% set thresholds_2 = sqleval.stage_thresholds_3(q, agreed) %}
  {% set metrics_2 = sqleval.stage_metrics_2(q, thresholds_2) %}
  {% set in_range_2 = sqleval.stage_in_range(q, metrics_2) %}
  {% set valid = sqleval.stage_valid(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_best_threshold_fixed(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro best_threshold_fixed_in_ranges(q, cases) -%}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set fixed_costs = sqleval.stage_fixed_costs(q, confusion) %}
  {% set baselines = sqleval.stage_baselines_2(q, fixed_costs) %}
  {% set tally = sqleval.stage_tally(q, cases) %}
  {% set scored = sqleval.stage_scored(q, tally) %}
  {% set ranged = sqleval.stage_ranged(q, scored) %}
  {% set highest = sqleval.stage_highest_2(q, ranged) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_6(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, nobody], [none, none]) %}
  {% set fixed_costs_2 = sqleval.stage_fixed_costs(q, stacked) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, fixed_costs_2) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set objectives = sqleval.stage_objectives(q, in_range) %}
  {% set ranged_3 = sqleval.stage_ranged(q, objectives) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_5(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_5(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set candidates = sqleval.stage_candidates_2(q, with_offsets_2) %}
  {% set best = sqleval.stage_best(q, candidates) %}
  {% set stacked_2 = sqleval.union(q, [baselines, best], [q.group_keys + ['n_missing', 'pos_total', 'neg_total',
      'cost_at_half', 'cost_flag_all', 'cost_flag_none'], q.group_keys + ['pos_total', 'neg_total', 'score', 'tp', 'fp',
      'fn', 'tn', 'cost']]) %}
  {% set merged = sqleval.stage_merged(q, stacked_2) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% set thresholds_2 = sqleval.stage_thresholds_3(q, agreed) %}
  {% set metrics_2 = sqleval.stage_metrics_2(q, thresholds_2) %}
  {% set in_range_2 = sqleval.stage_in_range(q, metrics_2) %}
  {% set valid = sqleval.stage_valid(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_best_threshold_fixed(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro best_threshold_priced(q, cases) -%}
  {% do return(sqleval.best_threshold_priced_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set baselines = sqleval.stage_baselines_2(q, confusion) %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set highest = sqleval.stage_highest(q, scored) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_5(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, nobody], [none, none]) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, stacked) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set objectives = sqleval.stage_objectives(q, in_range) %}
  {% set candidates = sqleval.stage_candidates(q, objectives) %}
  {% set best = sqleval.stage_best(q, candidates) %}
  {% set stacked_2 = sqleval.union(q, [baselines, best], [q.group_keys + ['n_missing', 'pos_total', 'neg_total',
      'cost_at_half', 'cost_flag_all', 'cost_flag_none'], q.group_keys + ['pos_total', 'neg_total', 'score', 'tp', 'fp',
      'fn', 'tn', 'cost']]) %}
  {% set merged = sqleval.stage_merged(q, stacked_2) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% set thresholds_2 = sqleval.stage_thresholds_3(q, agreed) %}
  {% set metrics_2 = sqleval.stage_metrics_2(q, thresholds_2) %}
  {% set in_range_2 = sqleval.stage_in_range(q, metrics_2) %}
  {% set valid = sqleval.stage_valid(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_best_threshold_fixed(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro best_threshold_priced_in_ranges(q, cases) -%}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set baselines = sqleval.stage_baselines_2(q, confusion) %}
  {% set tally = sqleval.stage_tally(q, cases) %}
  {% set scored = sqleval.stage_scored(q, tally) %}
  {% set ranged = sqleval.stage_ranged(q, scored) %}
  {% set highest = sqleval.stage_highest_2(q, ranged) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_6(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set nobody = sqleval.stage_nobody(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, nobody], [none, none]) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, stacked) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set objectives = sqleval.stage_objectives(q, in_range) %}
  {% set ranged_3 = sqleval.stage_ranged(q, objectives) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_5(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_5(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set candidates = sqleval.stage_candidates_2(q, with_offsets_2) %}
  {% set best = sqleval.stage_best(q, candidates) %}
  {% set stacked_2 = sqleval.union(q, [baselines, best], [q.group_keys + ['n_missing', 'pos_total', 'neg_total',
      'cost_at_half', 'cost_flag_all', 'cost_flag_none'], q.group_keys + ['pos_total', 'neg_total', 'score', 'tp', 'fp',
      'fn', 'tn', 'cost']]) %}
  {% set merged = sqleval.stage_merged(q, stacked_2) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% set thresholds_2 = sqleval.stage_thresholds_3(q, agreed) %}
  {% set metrics_2 = sqleval.stage_metrics_2(q, thresholds_2) %}
  {% set in_range_2 = sqleval.stage_in_range(q, metrics_2) %}
  {% set valid = sqleval.stage_valid(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_best_threshold_fixed(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro gains_bands(q, cases) -%}
  {% do return(sqleval.gains_bands_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set near_cuts = sqleval.stage_near_cuts_2(q, sweep) %}
  {% set points = sqleval.stage_points(q, near_cuts) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set sized = sqleval.stage_sized_2(q, confusion) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', sized, steps, ['step']) %}
  {% set each_step = sqleval.stage_each_step(q, with_steps) %}
  {% set marks = sqleval.stage_marks(q, each_step) %}
  {% set stacked = sqleval.union(q, [points, marks], [q.group_keys + ['score', 'tp', 'tp_before', 'reached', 'before',
      'past', 'short', 'swept', 'is_cut'], q.group_keys + ['past', 'short', 'is_cut', 'step', 'cut', 'pos_total',
      'neg_total', 'highest']]) %}
  {% set neighbours = sqleval.stage_neighbours(q, stacked) %}
  {% set agreed = sqleval.stage_agreed_2(q, neighbours) %}
  {% set cuts = sqleval.stage_cuts_2(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_gains_bands(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro gains_bands_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set near_cuts = sqleval.stage_near_cuts_2(q, sweep) %}
  {% set points = sqleval.stage_points(q, near_cuts) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set sized = sqleval.stage_sized_2(q, confusion) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', sized, steps, ['step']) %}
  {% set each_step = sqleval.stage_each_step(q, with_steps) %}
  {% set marks = sqleval.stage_marks(q, each_step) %}
  {% set stacked = sqleval.union(q, [points, marks], [q.group_keys + ['score', 'tp', 'tp_before', 'reached', 'before',
      'past', 'short', 'swept', 'is_cut'], q.group_keys + ['past', 'short', 'is_cut', 'step', 'cut', 'pos_total',
      'neg_total', 'highest']]) %}
  {% set neighbours = sqleval.stage_neighbours(q, stacked) %}
  {% set agreed = sqleval.stage_agreed_2(q, neighbours) %}
  {% set cuts = sqleval.stage_cuts_2(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_gains_bands(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro gains_top(q, cases) -%}
  {% do return(sqleval.gains_top_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set near_cuts = sqleval.stage_near_cuts_3(q, sweep) %}
  {% set points = sqleval.stage_points(q, near_cuts) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set sized = sqleval.stage_sized_2(q, confusion) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', sized, steps, ['step']) %}
  {% set each_step = sqleval.stage_each_step_2(q, with_steps) %}
  {% set marks = sqleval.stage_marks(q, each_step) %}
  {% set stacked = sqleval.union(q, [points, marks], [q.group_keys + ['score', 'tp', 'tp_before', 'reached', 'before',
      'past', 'short', 'swept', 'is_cut'], q.group_keys + ['past', 'short', 'is_cut', 'step', 'cut', 'pos_total',
      'neg_total', 'highest']]) %}
  {% set neighbours = sqleval.stage_neighbours(q, stacked) %}
  {% set agreed = sqleval.stage_agreed_2(q, neighbours) %}
  {% set cuts = sqleval.stage_cuts_2(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_gains_bands(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro gains_top_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set near_cuts = sqleval.stage_near_cuts_3(q, sweep) %}
  {% set points = sqleval.stage_points(q, near_cuts) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set sized = sqleval.stage_sized_2(q, confusion) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', sized, steps, ['step']) %}
  {% set each_step = sqleval.stage_each_step_2(q, with_steps) %}
  {% set marks = sqleval.stage_marks(q, each_step) %}
  {% set stacked = sqleval.union(q, [points, marks], [q.group_keys + ['score', 'tp', 'tp_before', 'reached', 'before',
      'past', 'short', 'swept', 'is_cut'], q.group_keys + ['past', 'short', 'is_cut', 'step', 'cut', 'pos_total',
      'neg_total', 'highest']]) %}
  {% set neighbours = sqleval.stage_neighbours(q, stacked) %}
  {% set agreed = sqleval.stage_agreed_2(q, neighbours) %}
  {% set cuts = sqleval.stage_cuts_2(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_gains_bands(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro calibration_uniform(q, cases) -%}
  {% set levels = sqleval.stage_levels_5(q, cases) %}
  {% set binned = sqleval.stage_binned(q, levels) %}
  {% set levels_2 = sqleval.stage_levels_2(q, binned) %}
  {% set groups = sqleval.stage_groups(q, binned) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked = sqleval.union(q, [levels_2, empty_levels], [none, q.group_keys + ['pos', 'neg', 'level']]) %}
  {% set reliability = sqleval.stage_reliability(q, stacked) %}
  {% set edges = sqleval.stage_edges_3(q, reliability) %}
  {% set calibration = sqleval.stage_calibration(q, edges) %}
  {% set calibration_2 = sqleval.stage_calibration_2(q, calibration) %}
  {% set independent = sqleval.stage_independent(q, calibration_2) %}
  {% set bounds = sqleval.stage_bounds(q, independent) %}
  {% set bounds_2 = sqleval.stage_bounds_2(q, bounds) %}
  {% set valid = sqleval.stage_valid(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_calibration_uniform(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro calibration_quantile(q, cases) -%}
  {% do return(sqleval.calibration_quantile_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, empty_group], [none, q.group_keys + ['score', 'pos', 'neg', 'tp', 'fp',
      'fn', 'tn']]) %}
  {% set quantiles = sqleval.stage_quantiles_2(q, stacked) %}
  {% set binned = sqleval.stage_binned(q, quantiles) %}
  {% set levels = sqleval.stage_levels_2(q, binned) %}
  {% set groups = sqleval.stage_groups(q, binned) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked_2 = sqleval.union(q, [levels, empty_levels], [none, q.group_keys + ['pos', 'neg', 'level']]) %}
  {% set reliability = sqleval.stage_reliability(q, stacked_2) %}
  {% set calibration = sqleval.stage_calibration(q, reliability) %}
  {% set calibration_2 = sqleval.stage_calibration_2(q, calibration) %}
  {% set independent = sqleval.stage_independent(q, calibration_2) %}
  {% set bounds = sqleval.stage_bounds(q, independent) %}
  {% set bounds_2 = sqleval.stage_bounds_2(q, bounds) %}
  {% set valid = sqleval.stage_valid(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_calibration_uniform(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro calibration_quantile_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, empty_group], [none, q.group_keys + ['score', 'pos', 'neg', 'tp', 'fp',
      'fn', 'tn']]) %}
  {% set quantiles = sqleval.stage_quantiles_2(q, stacked) %}
  {% set binned = sqleval.stage_binned(q, quantiles) %}
  {% set levels = sqleval.stage_levels_2(q, binned) %}
  {% set groups = sqleval.stage_groups(q, binned) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked_2 = sqleval.union(q, [levels, empty_levels], [none, q.group_keys + ['pos', 'neg', 'level']]) %}
  {% set reliability = sqleval.stage_reliability(q, stacked_2) %}
  {% set calibration = sqleval.stage_calibration(q, reliability) %}
  {% set calibration_2 = sqleval.stage_calibration_2(q, calibration) %}
  {% set independent = sqleval.stage_independent(q, calibration_2) %}
  {% set bounds = sqleval.stage_bounds(q, independent) %}
  {% set bounds_2 = sqleval.stage_bounds_2(q, bounds) %}
  {% set valid = sqleval.stage_valid(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_calibration_uniform(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro calibration_uniform_clustered(q, cases) -%}
  {% set levels = sqleval.stage_levels_5(q, cases) %}
  {% set binned = sqleval.stage_binned(q, levels) %}
  {% set levels_2 = sqleval.stage_levels_2(q, binned) %}
  {% set groups = sqleval.stage_groups(q, binned) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked = sqleval.union(q, [levels_2, empty_levels], [none, q.group_keys + ['pos', 'neg', 'level']]) %}
  {% set reliability = sqleval.stage_reliability(q, stacked) %}
  {% set edges = sqleval.stage_edges_3(q, reliability) %}
  {% set calibration = sqleval.stage_calibration(q, edges) %}
  {% set calibration_2 = sqleval.stage_calibration_2(q, calibration) %}
  {% set binned_2 = sqleval.stage_binned_2(q, levels) %}
  {% set losses = sqleval.stage_losses_2(q, binned_2) %}
  {% set with_totals = sqleval.stage_with_totals_4(q, losses) %}
  {% set influences = sqleval.stage_influences_12(q, with_totals) %}
  {% set units = sqleval.stage_units_4(q, influences) %}
  {% set leverages = sqleval.stage_leverages_4(q, units) %}
  {% set pulls = sqleval.stage_pulls_5(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_6(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_5(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set student = sqleval.stage_student(q, clusters_2) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked_2 = sqleval.union(q, [calibration_2, student_5], [q.group_keys + ['bin', 'low', 'high', 'n',
      'positives', 'mean_score', 'rate', 'rate_size'], q.group_keys + ['bin', 'clusters', 'rate_by_row',
      'rate_pull_squares', 'cluster_size', 'among_labeled_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged_3(q, stacked_2) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set effects = sqleval.stage_effects_3(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_4(q, effects) %}
  {% set bounds = sqleval.stage_bounds_3(q, effects_2) %}
  {% set bounds_2 = sqleval.stage_bounds_4(q, bounds) %}
  {% set valid = sqleval.stage_valid(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% do return(sqleval.select_calibration_uniform_clustered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro calibration_quantile_clustered(q, cases) -%}
  {% do return(sqleval.calibration_quantile_clustered_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, empty_group], [none, q.group_keys + ['score', 'pos', 'neg', 'tp', 'fp',
      'fn', 'tn']]) %}
  {% set quantiles = sqleval.stage_quantiles_2(q, stacked) %}
  {% set binned = sqleval.stage_binned(q, quantiles) %}
  {% set levels = sqleval.stage_levels_2(q, binned) %}
  {% set groups = sqleval.stage_groups(q, binned) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked_2 = sqleval.union(q, [levels, empty_levels], [none, q.group_keys + ['pos', 'neg', 'level']]) %}
  {% set reliability = sqleval.stage_reliability(q, stacked_2) %}
  {% set calibration = sqleval.stage_calibration(q, reliability) %}
  {% set calibration_2 = sqleval.stage_calibration_2(q, calibration) %}
  {% set marked = sqleval.stage_marked(q, scored) %}
  {% set binned_2 = sqleval.stage_binned_2(q, quantiles) %}
  {% set stacked_3 = sqleval.union(q, [marked, binned_2], [q.group_keys + ['score', 'cluster_key', 'weight', 'square',
      'y', 'pos', 'neg', 'pos_square', 'neg_square', 'is_row'], q.group_keys + ['score', 'bin']]) %}
  {% set attached = sqleval.stage_attached_6(q, stacked_3) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set losses = sqleval.stage_losses_2(q, rows) %}
  {% set with_totals = sqleval.stage_with_totals_4(q, losses) %}
  {% set influences = sqleval.stage_influences_12(q, with_totals) %}
  {% set units = sqleval.stage_units_4(q, influences) %}
  {% set leverages = sqleval.stage_leverages_4(q, units) %}
  {% set pulls = sqleval.stage_pulls_5(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_6(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_5(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set student = sqleval.stage_student(q, clusters_2) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked_4 = sqleval.union(q, [calibration_2, student_5], [q.group_keys + ['bin', 'low', 'high', 'n',
      'positives', 'mean_score', 'rate', 'rate_size'], q.group_keys + ['bin', 'clusters', 'rate_by_row',
      'rate_pull_squares', 'cluster_size', 'among_labeled_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged_3(q, stacked_4) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set effects = sqleval.stage_effects_3(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_4(q, effects) %}
  {% set bounds = sqleval.stage_bounds_3(q, effects_2) %}
  {% set bounds_2 = sqleval.stage_bounds_4(q, bounds) %}
  {% set valid = sqleval.stage_valid(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_5 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_5) %}
  {% do return(sqleval.select_calibration_uniform_clustered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro calibration_quantile_clustered_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [sweep, empty_group], [none, q.group_keys + ['score', 'pos', 'neg', 'tp', 'fp',
      'fn', 'tn']]) %}
  {% set quantiles = sqleval.stage_quantiles_2(q, stacked) %}
  {% set binned = sqleval.stage_binned(q, quantiles) %}
  {% set levels = sqleval.stage_levels_2(q, binned) %}
  {% set groups = sqleval.stage_groups(q, binned) %}
  {% set steps = sqleval.numbers(q, q.size) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', groups, steps, ['step']) %}
  {% set empty_levels = sqleval.stage_empty_levels(q, with_steps) %}
  {% set stacked_2 = sqleval.union(q, [levels, empty_levels], [none, q.group_keys + ['pos', 'neg', 'level']]) %}
  {% set reliability = sqleval.stage_reliability(q, stacked_2) %}
  {% set calibration = sqleval.stage_calibration(q, reliability) %}
  {% set calibration_2 = sqleval.stage_calibration_2(q, calibration) %}
  {% set marked = sqleval.stage_marked(q, scored) %}
  {% set binned_2 = sqleval.stage_binned_2(q, quantiles) %}
  {% set stacked_3 = sqleval.union(q, [marked, binned_2], [q.group_keys + ['score', 'cluster_key', 'weight', 'square',
      'y', 'pos', 'neg', 'pos_square', 'neg_square', 'is_row'], q.group_keys + ['score', 'bin']]) %}
  {% set attached = sqleval.stage_attached_6(q, stacked_3) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set losses = sqleval.stage_losses_2(q, rows) %}
  {% set ranged_2 = sqleval.stage_ranged(q, losses) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_6(q, ranged_2) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_6(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets_2(q, offsets_2) %}
  {% set with_totals = sqleval.stage_with_totals_3(q, with_offsets_2) %}
  {% set influences = sqleval.stage_influences_12(q, with_totals) %}
  {% set units = sqleval.stage_units_4(q, influences) %}
  {% set leverages = sqleval.stage_leverages_4(q, units) %}
  {% set pulls = sqleval.stage_pulls_5(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_6(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_5(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set student = sqleval.stage_student(q, clusters_2) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked_4 = sqleval.union(q, [calibration_2, student_5], [q.group_keys + ['bin', 'low', 'high', 'n',
      'positives', 'mean_score', 'rate', 'rate_size'], q.group_keys + ['bin', 'clusters', 'rate_by_row',
      'rate_pull_squares', 'cluster_size', 'among_labeled_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged_3(q, stacked_4) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set effects = sqleval.stage_effects_3(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_4(q, effects) %}
  {% set bounds = sqleval.stage_bounds_3(q, effects_2) %}
  {% set bounds_2 = sqleval.stage_bounds_4(q, bounds) %}
  {% set valid = sqleval.stage_valid(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_5 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_5) %}
  {% do return(sqleval.select_calibration_uniform_clustered(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro tally_exact(q, cases) -%}
  {% set stored_scores = sqleval.stage_stored_scores(q, cases) %}
  {% set tally_rows = sqleval.stage_tally_rows(q, stored_scores) %}
  {% set tally_rows_2 = sqleval.stage_tally_rows_2(q, tally_rows) %}
  {% set stored_tally = sqleval.stage_stored_tally(q, tally_rows_2) %}
  {% set signed = sqleval.stage_signed(q, stored_tally) %}
  {% set valid = sqleval.stage_valid(q, signed) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups_2(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['stored_label', 'n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% do return(sqleval.select_tally_exact(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro tally_snapped(q, cases) -%}
  {% set stored_scores = sqleval.stage_stored_scores_2(q, cases) %}
  {% set cells = sqleval.stage_cells(q, stored_scores) %}
  {% set snapped = sqleval.stage_snapped(q, cells) %}
  {% set tally_rows = sqleval.stage_tally_rows(q, snapped) %}
  {% set tally_rows_2 = sqleval.stage_tally_rows_3(q, tally_rows) %}
  {% set stored_tally = sqleval.stage_stored_tally(q, tally_rows_2) %}
  {% set decimals = sqleval.stage_decimals(q, stored_tally) %}
  {% set decimals_2 = sqleval.stage_decimals_2(q, decimals) %}
  {% set decimals_3 = sqleval.stage_decimals_3(q, decimals_2) %}
  {% set named_cells = sqleval.stage_named_cells(q, decimals_3) %}
  {% set signed = sqleval.stage_signed(q, named_cells) %}
  {% set valid = sqleval.stage_valid(q, signed) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set tally = sqleval.stage_tally(q, snapped) %}
  {% set blur = sqleval.stage_blur_2(q, tally) %}
  {% set too_blurred = sqleval.stage_too_blurred(q, blur) %}
  {% set faults = sqleval.stage_faults_2(q, too_blurred) %}
  {% set stacked = sqleval.union(q, [audit, faults], [q.group_keys + ['n_invalid'], q.group_keys + ['n_faults']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set objected = sqleval.stage_objected(q, merged) %}
  {% set invalid_groups = sqleval.stage_invalid_groups_2(q, objected) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['stored_label', 'n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_tally_snapped(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}

{% macro tally_coarse(q, cases) -%}
  {% set stored_scores = sqleval.stage_stored_scores_2(q, cases) %}
  {% set cells = sqleval.stage_cells(q, stored_scores) %}
  {% set decimals = sqleval.stage_decimals(q, cells) %}
  {% set decimals_2 = sqleval.stage_decimals_2(q, decimals) %}
  {% set decimals_3 = sqleval.stage_decimals_3(q, decimals_2) %}
  {% set named_cells = sqleval.stage_named_cells(q, decimals_3) %}
  {% set decimals_4 = sqleval.stage_decimals_4(q, named_cells) %}
  {% set decimals_5 = sqleval.stage_decimals_2(q, decimals_4) %}
  {% set decimals_6 = sqleval.stage_decimals_3(q, decimals_5) %}
  {% set coarse_cells = sqleval.stage_coarse_cells(q, decimals_6) %}
  {% set snapped = sqleval.stage_snapped(q, coarse_cells) %}
  {% set tally_rows = sqleval.stage_tally_rows(q, snapped) %}
  {% set tally_rows_2 = sqleval.stage_tally_rows_3(q, tally_rows) %}
  {% set stored_tally = sqleval.stage_stored_tally(q, tally_rows_2) %}
  {% set decimals_7 = sqleval.stage_decimals(q, stored_tally) %}
  {% set decimals_8 = sqleval.stage_decimals_2(q, decimals_7) %}
  {% set decimals_9 = sqleval.stage_decimals_3(q, decimals_8) %}
  {% set named_cells_2 = sqleval.stage_named_cells(q, decimals_9) %}
  {% set signed = sqleval.stage_signed(q, named_cells_2) %}
  {% set valid = sqleval.stage_valid(q, signed) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set tally = sqleval.stage_tally(q, snapped) %}
  {% set blur = sqleval.stage_blur_2(q, tally) %}
  {% set too_blurred = sqleval.stage_too_blurred(q, blur) %}
  {% set faults = sqleval.stage_faults_2(q, too_blurred) %}
  {% set stacked = sqleval.union(q, [audit, faults], [q.group_keys + ['n_invalid'], q.group_keys + ['n_faults']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set objected = sqleval.stage_objected(q, merged) %}
  {% set invalid_groups = sqleval.stage_invalid_groups_2(q, objected) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['stored_label', 'n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% do return(sqleval.select_tally_snapped(q, sqleval.stage_kept(q, worst))) %}
{%- endmacro %}
