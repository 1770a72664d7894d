{# Generated from sql/ by `make generate`. #}

{% macro observe_scores(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes(q, coded) %}
  {% set observations = sqleval.stage_observations(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes(q, observations_2) %}
  {% do return(classes) %}
{%- endmacro %}

{% macro observe_unweighted(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned_2(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes(q, coded) %}
  {% set observations = sqleval.stage_observations_3(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_4(q, observations) %}
  {% set classes = sqleval.stage_classes_2(q, observations_2) %}
  {% do return(classes) %}
{%- endmacro %}

{% macro observe_predictions(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_2(q, coded) %}
  {% set observations = sqleval.stage_observations(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes(q, observations_2) %}
  {% do return(classes) %}
{%- endmacro %}

{% macro observe_costs(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned(q, inputs) %}
  {% set coded = sqleval.stage_coded(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_3(q, coded) %}
  {% set observations = sqleval.stage_observations_5(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_2(q, observations) %}
  {% set classes = sqleval.stage_classes_3(q, observations_2) %}
  {% do return(classes) %}
{%- endmacro %}

{% macro totals_unsorted(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set losses = sqleval.stage_losses(q, flags) %}
  {% set confusion = sqleval.stage_confusion(q, losses) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set guards = sqleval.stage_guards(q, audit) %}
  {% do return(guards) %}
{%- endmacro %}

{% macro totals_ranked(q, cases) -%}
  {% do return(sqleval.totals_ranked_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set losses = sqleval.stage_losses(q, flags) %}
  {% set buckets = sqleval.stage_buckets(q, losses) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set level_influences = sqleval.stage_level_influences(q, ties) %}
  {% set totals = sqleval.stage_totals(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set guards = sqleval.stage_guards(q, audit) %}
  {% do return(guards) %}
{%- endmacro %}

{% macro totals_snapped(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set losses = sqleval.stage_losses(q, flags) %}
  {% set cells = sqleval.stage_cells(q, losses) %}
  {% set snapped = sqleval.stage_snapped(q, cells) %}
  {% set tally = sqleval.stage_tally(q, snapped) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set totals = sqleval.stage_totals_2(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set blur = sqleval.stage_blur(q, audit) %}
  {% set guards = sqleval.stage_guards(q, blur) %}
  {% do return(guards) %}
{%- endmacro %}

{% macro totals_coarse(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set losses = sqleval.stage_losses(q, flags) %}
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
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set totals = sqleval.stage_totals_2(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set blur = sqleval.stage_blur(q, audit) %}
  {% set guards = sqleval.stage_guards(q, blur) %}
  {% do return(guards) %}
{%- endmacro %}

{% macro totals_ranked_in_ranges(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set losses = sqleval.stage_losses(q, flags) %}
  {% set tally = sqleval.stage_tally(q, losses) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set buckets = sqleval.stage_buckets_2(q, ranged) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally_2(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set ranged_3 = sqleval.stage_ranged(q, ties) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_2(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_2(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set level_influences = sqleval.stage_level_influences_2(q, with_offsets_2) %}
  {% set totals = sqleval.stage_totals(q, level_influences) %}
  {% set labels_across = sqleval.stage_labels_across(q, totals) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set guards = sqleval.stage_guards(q, audit) %}
  {% do return(guards) %}
{%- endmacro %}

{% macro figures(q, totals) -%}
  {% set metrics = sqleval.stage_metrics(q, totals) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% do return(in_range) %}
{%- endmacro %}

{% macro spreads(q, figures) -%}
  {% set sizes = sqleval.stage_sizes(q, figures) %}
  {% set sizes_2 = sqleval.stage_sizes_2(q, sizes) %}
  {% set sizes_3 = sqleval.stage_sizes_3(q, sizes_2) %}
  {% set smoothed = sqleval.stage_smoothed(q, sizes_3) %}
  {% set steps = sqleval.stage_steps(q, smoothed) %}
  {% set slopes = sqleval.stage_slopes(q, steps) %}
  {% set spreads = sqleval.stage_spreads(q, slopes) %}
  {% do return(spreads) %}
{%- endmacro %}

{% macro alike_cases(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set flag_shares = sqleval.stage_flag_shares(q, flags) %}
  {% set scored = sqleval.stage_scored(q, flag_shares) %}
  {% set alike = sqleval.stage_alike(q, scored) %}
  {% set classes = sqleval.stage_classes(q, alike) %}
  {% do return(classes) %}
{%- endmacro %}

{% macro scored_cases(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set flag_shares = sqleval.stage_flag_shares(q, flags) %}
  {% set scored = sqleval.stage_scored_2(q, flag_shares) %}
  {% do return(scored) %}
{%- endmacro %}

{% macro influences_cells(q, passing) -%}
  {% set unlabeled = sqleval.stage_unlabeled(q, passing) %}
  {% set with_totals = sqleval.stage_with_totals(q, unlabeled) %}
  {% set sizes = sqleval.stage_sizes(q, with_totals) %}
  {% set sizes_2 = sqleval.stage_sizes_4(q, sizes) %}
  {% set steps = sqleval.stage_steps_2(q, sizes_2) %}
  {% set slopes = sqleval.stage_slopes_2(q, steps) %}
  {% set mean_slopes = sqleval.stage_mean_slopes(q, slopes) %}
  {% set influences = sqleval.stage_influences(q, mean_slopes) %}
  {% set influences_2 = sqleval.stage_influences_2(q, influences) %}
  {% set influences_3 = sqleval.stage_influences_3(q, influences_2) %}
  {% set influences_4 = sqleval.stage_influences_4(q, influences_3) %}
  {% do return(influences_4) %}
{%- endmacro %}

{% macro influences_unsorted(q, passing) -%}
  {% set losses = sqleval.stage_losses(q, passing) %}
  {% set with_totals = sqleval.stage_with_totals_2(q, losses) %}
  {% set influences = sqleval.stage_influences_5(q, with_totals) %}
  {% do return(influences) %}
{%- endmacro %}

{% macro influences_ranked(q, passing) -%}
  {% do return(sqleval.influences_ranked_in_ranges(q, passing)) if q.is_distributed else none %}
  {% set buckets = sqleval.stage_buckets(q, passing) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set marked = sqleval.stage_marked(q, levels) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set level_influences = sqleval.stage_level_influences(q, ties) %}
  {% set levels_2 = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels_2], [q.group_keys + ['level', 'cluster_key', 'case_weight',
      'weight', 'square', 'y', 'score', 'probability', 'pos', 'neg', 'pos_square', 'neg_square', 'flag', 'first_part',
      'second_part', 'third_part', 'is_named_segment', 'tp_reference_influence', 'fp_reference_influence',
      'fn_reference_influence', 'tn_reference_influence', 'flagged_reference_influence',
      'flagged_rate_reference_influence', 'prevalence_reference_influence', 'accuracy_reference_influence',
      'precision_reference_influence', 'recall_reference_influence', 'specificity_reference_influence',
      'npv_reference_influence', 'fpr_reference_influence', 'fnr_reference_influence', 'fdr_reference_influence',
      'balanced_accuracy_reference_influence', 'f1_reference_influence', 'fbeta_reference_influence',
      'mcc_reference_influence', 'kappa_reference_influence', 'jaccard_reference_influence',
      'youden_reference_influence', 'markedness_reference_influence', 'lr_positive_reference_influence',
      'lr_negative_reference_influence', 'odds_ratio_reference_influence', 'lift_reference_influence',
      'net_benefit_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'is_row'], q.group_keys + ['level', 'level_precision',
      'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp', 'level_tn', 'level_pos_influence',
      'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set with_totals = sqleval.stage_with_totals_2(q, losses) %}
  {% set influences = sqleval.stage_influences_5(q, with_totals) %}
  {% do return(influences) %}
{%- endmacro %}

{% macro influences_snapped(q, passing) -%}
  {% set cells = sqleval.stage_cells(q, passing) %}
  {% set snapped = sqleval.stage_snapped(q, cells) %}
  {% set on_the_grid = sqleval.stage_on_the_grid(q, snapped) %}
  {% set marked = sqleval.stage_marked(q, on_the_grid) %}
  {% set tally = sqleval.stage_tally(q, on_the_grid) %}
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set levels = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels], [q.group_keys + ['level', 'cluster_key', 'case_weight', 'weight',
      'square', 'y', 'score', 'probability', 'pos', 'neg', 'pos_square', 'neg_square', 'flag', 'first_part',
      'second_part', 'third_part', 'is_named_segment', 'tp_reference_influence', 'fp_reference_influence',
      'fn_reference_influence', 'tn_reference_influence', 'flagged_reference_influence',
      'flagged_rate_reference_influence', 'prevalence_reference_influence', 'accuracy_reference_influence',
      'precision_reference_influence', 'recall_reference_influence', 'specificity_reference_influence',
      'npv_reference_influence', 'fpr_reference_influence', 'fnr_reference_influence', 'fdr_reference_influence',
      'balanced_accuracy_reference_influence', 'f1_reference_influence', 'fbeta_reference_influence',
      'mcc_reference_influence', 'kappa_reference_influence', 'jaccard_reference_influence',
      'youden_reference_influence', 'markedness_reference_influence', 'lr_positive_reference_influence',
      'lr_negative_reference_influence', 'odds_ratio_reference_influence', 'lift_reference_influence',
      'net_benefit_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'is_row'], q.group_keys + ['level', 'level_precision',
      'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp', 'level_tn', 'level_pos_influence',
      'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set with_totals = sqleval.stage_with_totals_2(q, losses) %}
  {% set influences = sqleval.stage_influences_5(q, with_totals) %}
  {% do return(influences) %}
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
  {% set sweep = sqleval.stage_sweep(q, tally) %}
  {% set level_influences = sqleval.stage_level_influences(q, sweep) %}
  {% set levels = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels], [q.group_keys + ['level', 'cluster_key', 'case_weight', 'weight',
      'square', 'y', 'score', 'probability', 'pos', 'neg', 'pos_square', 'neg_square', 'flag', 'first_part',
      'second_part', 'third_part', 'is_named_segment', 'tp_reference_influence', 'fp_reference_influence',
      'fn_reference_influence', 'tn_reference_influence', 'flagged_reference_influence',
      'flagged_rate_reference_influence', 'prevalence_reference_influence', 'accuracy_reference_influence',
      'precision_reference_influence', 'recall_reference_influence', 'specificity_reference_influence',
      'npv_reference_influence', 'fpr_reference_influence', 'fnr_reference_influence', 'fdr_reference_influence',
      'balanced_accuracy_reference_influence', 'f1_reference_influence', 'fbeta_reference_influence',
      'mcc_reference_influence', 'kappa_reference_influence', 'jaccard_reference_influence',
      'youden_reference_influence', 'markedness_reference_influence', 'lr_positive_reference_influence',
      'lr_negative_reference_influence', 'odds_ratio_reference_influence', 'lift_reference_influence',
      'net_benefit_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'is_row'], q.group_keys + ['level', 'level_precision',
      'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp', 'level_tn', 'level_pos_influence',
      'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set with_totals = sqleval.stage_with_totals_2(q, losses) %}
  {% set influences = sqleval.stage_influences_5(q, with_totals) %}
  {% do return(influences) %}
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
  {% set offsets = sqleval.stage_offsets(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_2(q, with_offsets) %}
  {% set ties = sqleval.stage_ties(q, sweep) %}
  {% set ranged_3 = sqleval.stage_ranged(q, ties) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_2(q, ranged_3) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_2(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set level_influences = sqleval.stage_level_influences_2(q, with_offsets_2) %}
  {% set levels_2 = sqleval.stage_levels_2(q, level_influences) %}
  {% set stacked = sqleval.union(q, [marked, levels_2], [q.group_keys + ['level', 'cluster_key', 'case_weight',
      'weight', 'square', 'y', 'score', 'probability', 'pos', 'neg', 'pos_square', 'neg_square', 'flag', 'first_part',
      'second_part', 'third_part', 'is_named_segment', 'tp_reference_influence', 'fp_reference_influence',
      'fn_reference_influence', 'tn_reference_influence', 'flagged_reference_influence',
      'flagged_rate_reference_influence', 'prevalence_reference_influence', 'accuracy_reference_influence',
      'precision_reference_influence', 'recall_reference_influence', 'specificity_reference_influence',
      'npv_reference_influence', 'fpr_reference_influence', 'fnr_reference_influence', 'fdr_reference_influence',
      'balanced_accuracy_reference_influence', 'f1_reference_influence', 'fbeta_reference_influence',
      'mcc_reference_influence', 'kappa_reference_influence', 'jaccard_reference_influence',
      'youden_reference_influence', 'markedness_reference_influence', 'lr_positive_reference_influence',
      'lr_negative_reference_influence', 'odds_ratio_reference_influence', 'lift_reference_influence',
      'net_benefit_reference_influence', 'roc_auc_reference_influence', 'gini_reference_influence',
      'average_precision_reference_influence', 'ks_reference_influence', 'log_loss_reference_influence',
      'brier_reference_influence', 'ece_reference_influence', 'is_row'], q.group_keys + ['level', 'level_precision',
      'level_pos', 'level_tp', 'level_fn', 'level_neg', 'level_fp', 'level_tn', 'level_pos_influence',
      'level_neg_influence']]) %}
  {% set attached = sqleval.stage_attached(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set looked_up = sqleval.stage_looked_up(q, rows) %}
  {% set losses = sqleval.stage_losses(q, looked_up) %}
  {% set ranged_4 = sqleval.stage_ranged(q, losses) %}
  {% set within_ranges_3 = sqleval.stage_within_ranges_3(q, ranged_4) %}
  {% set leaders_3 = sqleval.stage_leaders(q, within_ranges_3) %}
  {% set offsets_3 = sqleval.stage_offsets_3(q, leaders_3) %}
  {% set with_offsets_3 = sqleval.stage_with_offsets(q, offsets_3) %}
  {% set with_totals = sqleval.stage_with_totals_3(q, with_offsets_3) %}
  {% set influences = sqleval.stage_influences_5(q, with_totals) %}
  {% do return(influences) %}
{%- endmacro %}

{% macro as_reference(q, influences) -%}
  {% set references = sqleval.stage_references(q, influences) %}
  {% do return(references) %}
{%- endmacro %}

{% macro units_of_rows(q, influences) -%}
  {% set units = sqleval.stage_units(q, influences) %}
  {% do return(units) %}
{%- endmacro %}

{% macro units_of_clusters(q, influences) -%}
  {% set units = sqleval.stage_units_2(q, influences) %}
  {% set leverages = sqleval.stage_leverages(q, units) %}
  {% set leverages_2 = sqleval.stage_leverages_2(q, leverages) %}
  {% set pulls = sqleval.stage_pulls(q, leverages_2) %}
  {% set pulls_2 = sqleval.stage_pulls_2(q, pulls) %}
  {% do return(pulls_2) %}
{%- endmacro %}

{% macro with_sums(q, spreads, units) -%}
  {% set added_up = sqleval.stage_added_up(q, units) %}
  {% set stacked = sqleval.union(q, [spreads, added_up], [q.group_keys + ['tp', 'fp', 'fn', 'tn', 'tp_square',
      'fp_square', 'fn_square', 'tn_square', 'uf', 'uu', 'uf_square', 'uu_square', 'n_unlabeled', 'n_unscored',
      'pos_total', 'neg_total', 'pos_total_square', 'neg_total_square', 'n', 'n_positive', 'known_positives',
      'known_negatives', 'n_missing', 'neg_scores', 'gaps_squared', 'gaps_expected', 'peak_recall', 'peak_fpr',
      'n_invalid', 'tp_value', 'fp_value', 'fn_value', 'tn_value', 'flagged_value', 'flagged_rate_value',
      'prevalence_value', 'accuracy_value', 'precision_value', 'recall_value', 'specificity_value', 'npv_value',
      'fpr_value', 'fnr_value', 'fdr_value', 'f1_value', 'fbeta_value', 'jaccard_value', 'lr_positive_value',
      'lr_negative_value', 'odds_ratio_value', 'lift_value', 'net_benefit_value', 'log_loss_value', 'brier_skill_value',
      'balanced_accuracy_value', 'mcc_value', 'kappa_value', 'youden_value', 'markedness_value', 'roc_auc_value',
      'gini_value', 'average_precision_value', 'ks_value', 'partial_auc_value', 'roc_auc_error_value', 'brier_value',
      'ece_value', 'whole', 'whole_square', 'whole_size', 'pos_size', 'neg_size', 'unseen', 'fewer', 'roc_auc_variance',
      'gini_variance', 'average_precision_variance', 'corrected_ap', 'log_loss_variance', 'brier_variance',
      'bins_noise', 'z', 'effect', 'tp_share', 'tp_size', 'tp_scale', 'fp_share', 'fp_size', 'fp_scale', 'fn_share',
      'fn_size', 'fn_scale', 'tn_share', 'tn_size', 'tn_scale', 'flagged_share', 'flagged_size', 'flagged_scale',
      'flagged_rate_share', 'flagged_rate_size', 'flagged_rate_scale', 'prevalence_share', 'prevalence_size',
      'prevalence_scale', 'accuracy_share', 'accuracy_size', 'accuracy_scale', 'precision_share', 'precision_size',
      'precision_scale', 'recall_share', 'recall_size', 'recall_scale', 'specificity_share', 'specificity_size',
      'specificity_scale', 'npv_share', 'npv_size', 'npv_scale', 'fpr_share', 'fpr_size', 'fpr_scale', 'fnr_share',
      'fnr_size', 'fnr_scale', 'fdr_share', 'fdr_size', 'fdr_scale', 'balanced_accuracy_centre',
      'balanced_accuracy_variance', 'f1_centre', 'f1_variance', 'fbeta_centre', 'fbeta_variance', 'mcc_centre',
      'mcc_variance', 'kappa_centre', 'kappa_variance', 'jaccard_share', 'jaccard_size', 'jaccard_scale',
      'youden_centre', 'youden_variance', 'markedness_centre', 'markedness_variance', 'lr_positive_centre',
      'lr_positive_variance', 'lr_negative_centre', 'lr_negative_variance', 'odds_ratio_centre', 'odds_ratio_variance',
      'lift_centre', 'lift_variance', 'net_benefit_centre', 'net_benefit_variance'], q.group_keys + ['pos_total',
      'neg_total', 'tp_by_row', 'tp_spread', 'tp_with_reference', 'fp_by_row', 'fp_spread', 'fp_with_reference',
      'fn_by_row', 'fn_spread', 'fn_with_reference', 'tn_by_row', 'tn_spread', 'tn_with_reference', 'flagged_by_row',
      'flagged_spread', 'flagged_with_reference', 'flagged_rate_by_row', 'flagged_rate_spread',
      'flagged_rate_with_reference', 'prevalence_by_row', 'prevalence_spread', 'prevalence_with_reference',
      'accuracy_by_row', 'accuracy_spread', 'accuracy_with_reference', 'precision_by_row', 'precision_spread',
      'precision_with_reference', 'recall_by_row', 'recall_spread', 'recall_with_reference', 'specificity_by_row',
      'specificity_spread', 'specificity_with_reference', 'npv_by_row', 'npv_spread', 'npv_with_reference',
      'fpr_by_row', 'fpr_spread', 'fpr_with_reference', 'fnr_by_row', 'fnr_spread', 'fnr_with_reference', 'fdr_by_row',
      'fdr_spread', 'fdr_with_reference', 'balanced_accuracy_by_row', 'balanced_accuracy_spread',
      'balanced_accuracy_with_reference', 'f1_by_row', 'f1_spread', 'f1_with_reference', 'fbeta_by_row', 'fbeta_spread',
      'fbeta_with_reference', 'mcc_by_row', 'mcc_spread', 'mcc_with_reference', 'kappa_by_row', 'kappa_spread',
      'kappa_with_reference', 'jaccard_by_row', 'jaccard_spread', 'jaccard_with_reference', 'youden_by_row',
      'youden_spread', 'youden_with_reference', 'markedness_by_row', 'markedness_spread', 'markedness_with_reference',
      'lr_positive_by_row', 'lr_positive_spread', 'lr_positive_with_reference', 'lr_negative_by_row',
      'lr_negative_spread', 'lr_negative_with_reference', 'odds_ratio_by_row', 'odds_ratio_spread',
      'odds_ratio_with_reference', 'lift_by_row', 'lift_spread', 'lift_with_reference', 'net_benefit_by_row',
      'net_benefit_spread', 'net_benefit_with_reference', 'roc_auc_by_row', 'roc_auc_spread', 'roc_auc_with_reference',
      'gini_by_row', 'gini_spread', 'gini_with_reference', 'average_precision_by_row', 'average_precision_spread',
      'average_precision_with_reference', 'ks_by_row', 'ks_spread', 'ks_with_reference', 'log_loss_by_row',
      'log_loss_spread', 'log_loss_with_reference', 'brier_by_row', 'brier_spread', 'brier_with_reference',
      'ece_by_row', 'ece_spread', 'ece_with_reference', 'tp_pull_squares', 'fp_pull_squares', 'fn_pull_squares',
      'tn_pull_squares', 'flagged_pull_squares', 'flagged_rate_pull_squares', 'prevalence_pull_squares',
      'accuracy_pull_squares', 'precision_pull_squares', 'recall_pull_squares', 'specificity_pull_squares',
      'npv_pull_squares', 'fpr_pull_squares', 'fnr_pull_squares', 'fdr_pull_squares', 'balanced_accuracy_pull_squares',
      'f1_pull_squares', 'fbeta_pull_squares', 'mcc_pull_squares', 'kappa_pull_squares', 'jaccard_pull_squares',
      'youden_pull_squares', 'markedness_pull_squares', 'lr_positive_pull_squares', 'lr_negative_pull_squares',
      'odds_ratio_pull_squares', 'lift_pull_squares', 'net_benefit_pull_squares', 'roc_auc_pull_squares',
      'gini_pull_squares', 'average_precision_pull_squares', 'ks_pull_squares', 'log_loss_pull_squares',
      'brier_pull_squares', 'ece_pull_squares']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% do return(agreed) %}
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
  {% set stacked = sqleval.union(q, [spreads, student_5], [q.group_keys + ['tp', 'fp', 'fn', 'tn', 'tp_square',
      'fp_square', 'fn_square', 'tn_square', 'uf', 'uu', 'uf_square', 'uu_square', 'n_unlabeled', 'n_unscored',
      'pos_total', 'neg_total', 'pos_total_square', 'neg_total_square', 'n', 'n_positive', 'known_positives',
      'known_negatives', 'n_missing', 'neg_scores', 'gaps_squared', 'gaps_expected', 'peak_recall', 'peak_fpr',
      'n_invalid', 'tp_value', 'fp_value', 'fn_value', 'tn_value', 'flagged_value', 'flagged_rate_value',
      'prevalence_value', 'accuracy_value', 'precision_value', 'recall_value', 'specificity_value', 'npv_value',
      'fpr_value', 'fnr_value', 'fdr_value', 'f1_value', 'fbeta_value', 'jaccard_value', 'lr_positive_value',
      'lr_negative_value', 'odds_ratio_value', 'lift_value', 'net_benefit_value', 'log_loss_value', 'brier_skill_value',
      'balanced_accuracy_value', 'mcc_value', 'kappa_value', 'youden_value', 'markedness_value', 'roc_auc_value',
      'gini_value', 'average_precision_value', 'ks_value', 'partial_auc_value', 'roc_auc_error_value', 'brier_value',
      'ece_value', 'whole', 'whole_square', 'whole_size', 'pos_size', 'neg_size', 'unseen', 'fewer', 'roc_auc_variance',
      'gini_variance', 'average_precision_variance', 'corrected_ap', 'log_loss_variance', 'brier_variance',
      'ece_variance', 'bins_noise', 'effect', 'tp_share', 'tp_size', 'tp_scale', 'fp_share', 'fp_size', 'fp_scale',
      'fn_share', 'fn_size', 'fn_scale', 'tn_share', 'tn_size', 'tn_scale', 'flagged_share', 'flagged_size',
      'flagged_scale', 'flagged_rate_share', 'flagged_rate_size', 'flagged_rate_scale', 'prevalence_share',
      'prevalence_size', 'prevalence_scale', 'accuracy_share', 'accuracy_size', 'accuracy_scale', 'precision_share',
      'precision_size', 'precision_scale', 'recall_share', 'recall_size', 'recall_scale', 'specificity_share',
      'specificity_size', 'specificity_scale', 'npv_share', 'npv_size', 'npv_scale', 'fpr_share', 'fpr_size',
      'fpr_scale', 'fnr_share', 'fnr_size', 'fnr_scale', 'fdr_share', 'fdr_size', 'fdr_scale',
      'balanced_accuracy_centre', 'balanced_accuracy_variance', 'f1_centre', 'f1_variance', 'fbeta_centre',
      'fbeta_variance', 'mcc_centre', 'mcc_variance', 'kappa_centre', 'kappa_variance', 'jaccard_share', 'jaccard_size',
      'jaccard_scale', 'youden_centre', 'youden_variance', 'markedness_centre', 'markedness_variance',
      'lr_positive_centre', 'lr_positive_variance', 'lr_negative_centre', 'lr_negative_variance', 'odds_ratio_centre',
      'odds_ratio_variance', 'lift_centre', 'lift_variance', 'net_benefit_centre', 'net_benefit_variance'],
      q.group_keys + ['pos_total', 'neg_total', 'clusters', 'tp_by_row', 'tp_spread', 'tp_with_reference', 'fp_by_row',
      'fp_spread', 'fp_with_reference', 'fn_by_row', 'fn_spread', 'fn_with_reference', 'tn_by_row', 'tn_spread',
      'tn_with_reference', 'flagged_by_row', 'flagged_spread', 'flagged_with_reference', 'flagged_rate_by_row',
      'flagged_rate_spread', 'flagged_rate_with_reference', 'prevalence_by_row', 'prevalence_spread',
      'prevalence_with_reference', 'accuracy_by_row', 'accuracy_spread', 'accuracy_with_reference', 'precision_by_row',
      'precision_spread', 'precision_with_reference', 'recall_by_row', 'recall_spread', 'recall_with_reference',
      'specificity_by_row', 'specificity_spread', 'specificity_with_reference', 'npv_by_row', 'npv_spread',
      'npv_with_reference', 'fpr_by_row', 'fpr_spread', 'fpr_with_reference', 'fnr_by_row', 'fnr_spread',
      'fnr_with_reference', 'fdr_by_row', 'fdr_spread', 'fdr_with_reference', 'balanced_accuracy_by_row',
      'balanced_accuracy_spread', 'balanced_accuracy_with_reference', 'f1_by_row', 'f1_spread', 'f1_with_reference',
      'fbeta_by_row', 'fbeta_spread', 'fbeta_with_reference', 'mcc_by_row', 'mcc_spread', 'mcc_with_reference',
      'kappa_by_row', 'kappa_spread', 'kappa_with_reference', 'jaccard_by_row', 'jaccard_spread',
      'jaccard_with_reference', 'youden_by_row', 'youden_spread', 'youden_with_reference', 'markedness_by_row',
      'markedness_spread', 'markedness_with_reference', 'lr_positive_by_row', 'lr_positive_spread',
      'lr_positive_with_reference', 'lr_negative_by_row', 'lr_negative_spread', 'lr_negative_with_reference',
      'odds_ratio_by_row', 'odds_ratio_spread', 'odds_ratio_with_reference', 'lift_by_row', 'lift_spread',
      'lift_with_reference', 'net_benefit_by_row', 'net_benefit_spread', 'net_benefit_with_reference', 'roc_auc_by_row',
      'roc_auc_spread', 'roc_auc_with_reference', 'gini_by_row', 'gini_spread', 'gini_with_reference',
      'average_precision_by_row', 'average_precision_spread', 'average_precision_with_reference', 'ks_by_row',
      'ks_spread', 'ks_with_reference', 'log_loss_by_row', 'log_loss_spread', 'log_loss_with_reference', 'brier_by_row',
      'brier_spread', 'brier_with_reference', 'ece_by_row', 'ece_spread', 'ece_with_reference', 'tp_pull_squares',
      'fp_pull_squares', 'fn_pull_squares', 'tn_pull_squares', 'flagged_pull_squares', 'flagged_rate_pull_squares',
      'prevalence_pull_squares', 'accuracy_pull_squares', 'precision_pull_squares', 'recall_pull_squares',
      'specificity_pull_squares', 'npv_pull_squares', 'fpr_pull_squares', 'fnr_pull_squares', 'fdr_pull_squares',
      'balanced_accuracy_pull_squares', 'f1_pull_squares', 'fbeta_pull_squares', 'mcc_pull_squares',
      'kappa_pull_squares', 'jaccard_pull_squares', 'youden_pull_squares', 'markedness_pull_squares',
      'lr_positive_pull_squares', 'lr_negative_pull_squares', 'odds_ratio_pull_squares', 'lift_pull_squares',
      'net_benefit_pull_squares', 'roc_auc_pull_squares', 'gini_pull_squares', 'average_precision_pull_squares',
      'ks_pull_squares', 'log_loss_pull_squares', 'brier_pull_squares', 'ece_pull_squares', 'cluster_size',
      'among_positives_z', 'among_negatives_z', 'among_flagged_z', 'among_unflagged_z', 'among_labeled_z',
      'among_scored_z', 'among_classes_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged(q, stacked) %}
  {% set agreed = sqleval.stage_agreed(q, merged) %}
  {% set counted = sqleval.stage_counted(q, agreed) %}
  {% set effects = sqleval.stage_effects(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_2(q, effects) %}
  {% do return(effects_2) %}
{%- endmacro %}

{% macro no_effects(q, effects) -%}
  {% set no_effects = sqleval.stage_no_effects(q, effects) %}
  {% do return(no_effects) %}
{%- endmacro %}

{% macro bounds_adjusted(q, effects) -%}
  {% set no_method = sqleval.stage_no_method(q, effects) %}
  {% set intervals = sqleval.stage_intervals(q, no_method) %}
  {% set intervals_2 = sqleval.stage_intervals_2(q, intervals) %}
  {% set intervals_3 = sqleval.stage_intervals_3(q, intervals_2) %}
  {% set intervals_4 = sqleval.stage_intervals_4(q, intervals_3) %}
  {% set intervals_5 = sqleval.stage_intervals_5(q, intervals_4) %}
  {% set intervals_6 = sqleval.stage_intervals_6(q, intervals_5) %}
  {% set intervals_7 = sqleval.stage_intervals_7(q, intervals_6) %}
  {% do return(intervals_7) %}
{%- endmacro %}

{% macro bounds_classic(q, effects) -%}
  {% set no_method = sqleval.stage_no_method(q, effects) %}
  {% set intervals = sqleval.stage_intervals_8(q, no_method) %}
  {% set intervals_2 = sqleval.stage_intervals_9(q, intervals) %}
  {% set intervals_3 = sqleval.stage_intervals_10(q, intervals_2) %}
  {% do return(intervals_3) %}
{%- endmacro %}

{% macro evaluate_result(q, estimates) -%}
  {% set positives_known = sqleval.stage_positives_known(q, estimates) %}
  {% do return(sqleval.select_evaluate_result(q, positives_known)) %}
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
  {% do return(sqleval.select_check_result(q, shown)) %}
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
  {% set periods_in_use = sqleval.stage_periods_in_use(q, least_age) %}
  {% do return(periods_in_use) %}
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
      'lr_negative_whole_pull', 'odds_ratio_whole_pull', 'lift_whole_pull', 'net_benefit_whole_pull',
      'roc_auc_whole_pull', 'gini_whole_pull', 'average_precision_whole_pull', 'ks_whole_pull', 'log_loss_whole_pull',
      'brier_whole_pull', 'ece_whole_pull', 'is_row'], q.group_keys + ['split_1', 'labeled_weight',
      'scored_weight']]) %}
  {% set attached = sqleval.stage_attached_2(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set shared_clusters = sqleval.stage_shared_clusters(q, rows) %}
  {% set covariances = sqleval.stage_covariances(q, shared_clusters) %}
  {% set stacked_2 = sqleval.union(q, [marked, covariances], [q.group_keys + ['split_1', 'tp', 'fp', 'fn', 'tn', 'uf',
      'uu', 'n_unlabeled', 'n_unscored', 'pos_total', 'neg_total', 'n', 'n_positive', 'known_positives',
      'known_negatives', 'n_missing', 'n_invalid', 'tp_value', 'fp_value', 'fn_value', 'tn_value', 'flagged_value',
      'flagged_rate_value', 'prevalence_value', 'accuracy_value', 'precision_value', 'recall_value',
      'specificity_value', 'npv_value', 'fpr_value', 'fnr_value', 'fdr_value', 'f1_value', 'fbeta_value',
      'jaccard_value', 'lr_positive_value', 'lr_negative_value', 'odds_ratio_value', 'lift_value', 'net_benefit_value',
      'log_loss_value', 'brier_skill_value', 'balanced_accuracy_value', 'mcc_value', 'kappa_value', 'youden_value',
      'markedness_value', 'roc_auc_value', 'gini_value', 'average_precision_value', 'ks_value', 'partial_auc_value',
      'roc_auc_error_value', 'brier_value', 'ece_value', 'clusters', 'tp_by_row', 'tp_spread', 'fp_by_row', 'fp_spread',
      'fn_by_row', 'fn_spread', 'tn_by_row', 'tn_spread', 'flagged_by_row', 'flagged_spread', 'flagged_rate_by_row',
      'flagged_rate_spread', 'prevalence_by_row', 'prevalence_spread', 'accuracy_by_row', 'accuracy_spread',
      'precision_by_row', 'precision_spread', 'recall_by_row', 'recall_spread', 'specificity_by_row',
      'specificity_spread', 'npv_by_row', 'npv_spread', 'fpr_by_row', 'fpr_spread', 'fnr_by_row', 'fnr_spread',
      'fdr_by_row', 'fdr_spread', 'balanced_accuracy_by_row', 'balanced_accuracy_spread', 'f1_by_row', 'f1_spread',
      'fbeta_by_row', 'fbeta_spread', 'mcc_by_row', 'mcc_spread', 'kappa_by_row', 'kappa_spread', 'jaccard_by_row',
      'jaccard_spread', 'youden_by_row', 'youden_spread', 'markedness_by_row', 'markedness_spread',
      'lr_positive_by_row', 'lr_positive_spread', 'lr_negative_by_row', 'lr_negative_spread', 'odds_ratio_by_row',
      'odds_ratio_spread', 'lift_by_row', 'lift_spread', 'net_benefit_by_row', 'net_benefit_spread', 'roc_auc_by_row',
      'roc_auc_spread', 'gini_by_row', 'gini_spread', 'average_precision_by_row', 'average_precision_spread',
      'ks_by_row', 'ks_spread', 'tp_pull_squares', 'fp_pull_squares', 'fn_pull_squares', 'tn_pull_squares',
      'flagged_pull_squares', 'flagged_rate_pull_squares', 'prevalence_pull_squares', 'accuracy_pull_squares',
      'precision_pull_squares', 'recall_pull_squares', 'specificity_pull_squares', 'npv_pull_squares',
      'fpr_pull_squares', 'fnr_pull_squares', 'fdr_pull_squares', 'balanced_accuracy_pull_squares', 'f1_pull_squares',
      'fbeta_pull_squares', 'mcc_pull_squares', 'kappa_pull_squares', 'jaccard_pull_squares', 'youden_pull_squares',
      'markedness_pull_squares', 'lr_positive_pull_squares', 'lr_negative_pull_squares', 'odds_ratio_pull_squares',
      'lift_pull_squares', 'net_benefit_pull_squares', 'roc_auc_pull_squares', 'gini_pull_squares',
      'average_precision_pull_squares', 'ks_pull_squares', 'log_loss_pull_squares', 'brier_pull_squares',
      'ece_pull_squares', 'ks_low', 'ks_high', 'partial_auc_low', 'partial_auc_high', 'roc_auc_error_low',
      'roc_auc_error_high', 'brier_skill_low', 'brier_skill_high', 'ece_low', 'ece_high', 'tp_low', 'tp_high', 'fp_low',
      'fp_high', 'fn_low', 'fn_high', 'tn_low', 'tn_high', 'flagged_low', 'flagged_high', 'flagged_rate_low',
      'flagged_rate_high', 'prevalence_low', 'prevalence_high', 'accuracy_low', 'accuracy_high', 'precision_low',
      'precision_high', 'recall_low', 'recall_high', 'specificity_low', 'specificity_high', 'npv_low', 'npv_high',
      'fpr_low', 'fpr_high', 'fnr_low', 'fnr_high', 'fdr_low', 'fdr_high', 'balanced_accuracy_low',
      'balanced_accuracy_high', 'f1_low', 'f1_high', 'fbeta_low', 'fbeta_high', 'mcc_low', 'mcc_high', 'kappa_low',
      'kappa_high', 'jaccard_low', 'jaccard_high', 'youden_low', 'youden_high', 'markedness_low', 'markedness_high',
      'net_benefit_low', 'net_benefit_high', 'roc_auc_low', 'roc_auc_high', 'gini_low', 'gini_high', 'lr_positive_low',
      'lr_positive_high', 'lr_negative_low', 'lr_negative_high', 'odds_ratio_low', 'odds_ratio_high', 'lift_low',
      'lift_high', 'average_precision_low', 'average_precision_high', 'log_loss_low', 'log_loss_high', 'brier_low',
      'brier_high', 'is_current', 'is_reference', 'period_fault', 'age', 'least_age', 'labeled_weight', 'scored_weight',
      'is_row'], q.group_keys + ['split_1', 'tp_covariance', 'fp_covariance', 'fn_covariance', 'tn_covariance',
      'flagged_covariance', 'flagged_rate_covariance', 'prevalence_covariance', 'accuracy_covariance',
      'precision_covariance', 'recall_covariance', 'specificity_covariance', 'npv_covariance', 'fpr_covariance',
      'fnr_covariance', 'fdr_covariance', 'balanced_accuracy_covariance', 'f1_covariance', 'fbeta_covariance',
      'mcc_covariance', 'kappa_covariance', 'jaccard_covariance', 'youden_covariance', 'markedness_covariance',
      'lr_positive_covariance', 'lr_negative_covariance', 'odds_ratio_covariance', 'lift_covariance',
      'net_benefit_covariance', 'roc_auc_covariance', 'gini_covariance', 'average_precision_covariance',
      'ks_covariance', 'log_loss_covariance', 'brier_covariance', 'ece_covariance']]) %}
  {% set attached_2 = sqleval.stage_attached_3(q, stacked_2) %}
  {% set rows_2 = sqleval.stage_rows(q, attached_2) %}
  {% set correlations = sqleval.stage_correlations(q, rows_2) %}
  {% set correlations_2 = sqleval.stage_correlations_2(q, correlations) %}
  {% set correlations_3 = sqleval.stage_correlations_3(q, correlations_2) %}
  {% set correlations_4 = sqleval.stage_correlations_4(q, correlations_3) %}
  {% do return(correlations_4) %}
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
  {% do return(sqleval.select_check_changes(q, shown)) %}
{%- endmacro %}

{% macro segment_clusters(q, estimates, units) -%}
  {% set named = sqleval.stage_named(q, estimates) %}
  {% set roles = sqleval.stage_roles_4(q, named) %}
  {% set marked = sqleval.stage_marked(q, roles) %}
  {% set named_2 = sqleval.stage_named(q, units) %}
  {% set roles_2 = sqleval.stage_roles_4(q, named_2) %}
  {% set shared_clusters = sqleval.stage_shared_clusters_2(q, roles_2) %}
  {% set covariances = sqleval.stage_covariances_2(q, shared_clusters) %}
  {% set stacked = sqleval.union(q, [marked, covariances], [q.group_keys + ['first_part', 'second_part', 'third_part',
      'set_number', 'tp', 'fp', 'fn', 'tn', 'tp_square', 'fp_square', 'fn_square', 'tn_square', 'uf', 'uu', 'uf_square',
      'uu_square', 'n_unlabeled', 'n_unscored', 'pos_total', 'neg_total', 'pos_total_square', 'neg_total_square', 'n',
      'n_positive', 'n_missing', 'n_invalid', 'tp_value', 'fp_value', 'fn_value', 'tn_value', 'flagged_value',
      'flagged_rate_value', 'prevalence_value', 'accuracy_value', 'precision_value', 'recall_value',
      'specificity_value', 'npv_value', 'fpr_value', 'fnr_value', 'fdr_value', 'f1_value', 'fbeta_value',
      'jaccard_value', 'lr_positive_value', 'lr_negative_value', 'odds_ratio_value', 'lift_value', 'net_benefit_value',
      'log_loss_value', 'brier_skill_value', 'balanced_accuracy_value', 'mcc_value', 'kappa_value', 'youden_value',
      'markedness_value', 'roc_auc_value', 'gini_value', 'average_precision_value', 'ks_value', 'partial_auc_value',
      'roc_auc_error_value', 'brier_value', 'ece_value', 'whole_square', 'clusters', 'tp_by_row', 'tp_spread',
      'tp_with_reference', 'fp_by_row', 'fp_spread', 'fp_with_reference', 'fn_by_row', 'fn_spread', 'fn_with_reference',
      'tn_by_row', 'tn_spread', 'tn_with_reference', 'flagged_by_row', 'flagged_spread', 'flagged_with_reference',
      'flagged_rate_by_row', 'flagged_rate_spread', 'flagged_rate_with_reference', 'prevalence_by_row',
      'prevalence_spread', 'prevalence_with_reference', 'accuracy_by_row', 'accuracy_spread', 'accuracy_with_reference',
      'precision_by_row', 'precision_spread', 'precision_with_reference', 'recall_by_row', 'recall_spread',
      'recall_with_reference', 'specificity_by_row', 'specificity_spread', 'specificity_with_reference', 'npv_by_row',
      'npv_spread', 'npv_with_reference', 'fpr_by_row', 'fpr_spread', 'fpr_with_reference', 'fnr_by_row', 'fnr_spread',
      'fnr_with_reference', 'fdr_by_row', 'fdr_spread', 'fdr_with_reference', 'balanced_accuracy_by_row',
      'balanced_accuracy_spread', 'balanced_accuracy_with_reference', 'f1_by_row', 'f1_spread', 'f1_with_reference',
      'fbeta_by_row', 'fbeta_spread', 'fbeta_with_reference', 'mcc_by_row', 'mcc_spread', 'mcc_with_reference',
      'kappa_by_row', 'kappa_spread', 'kappa_with_reference', 'jaccard_by_row', 'jaccard_spread',
      'jaccard_with_reference', 'youden_by_row', 'youden_spread', 'youden_with_reference', 'markedness_by_row',
      'markedness_spread', 'markedness_with_reference', 'lr_positive_by_row', 'lr_positive_spread',
      'lr_positive_with_reference', 'lr_negative_by_row', 'lr_negative_spread', 'lr_negative_with_reference',
      'odds_ratio_by_row', 'odds_ratio_spread', 'odds_ratio_with_reference', 'lift_by_row', 'lift_spread',
      'lift_with_reference', 'net_benefit_by_row', 'net_benefit_spread', 'net_benefit_with_reference', 'roc_auc_by_row',
      'roc_auc_spread', 'roc_auc_with_reference', 'gini_by_row', 'gini_spread', 'gini_with_reference',
      'average_precision_by_row', 'average_precision_spread', 'average_precision_with_reference', 'ks_by_row',
      'ks_spread', 'ks_with_reference', 'log_loss_by_row', 'log_loss_spread', 'log_loss_with_reference', 'brier_by_row',
      'brier_spread', 'brier_with_reference', 'ece_by_row', 'ece_spread', 'ece_with_reference', 'tp_pull_squares',
      'fp_pull_squares', 'fn_pull_squares', 'tn_pull_squares', 'flagged_pull_squares', 'flagged_rate_pull_squares',
      'prevalence_pull_squares', 'accuracy_pull_squares', 'precision_pull_squares', 'recall_pull_squares',
      'specificity_pull_squares', 'npv_pull_squares', 'fpr_pull_squares', 'fnr_pull_squares', 'fdr_pull_squares',
      'balanced_accuracy_pull_squares', 'f1_pull_squares', 'fbeta_pull_squares', 'mcc_pull_squares',
      'kappa_pull_squares', 'jaccard_pull_squares', 'youden_pull_squares', 'markedness_pull_squares',
      'lr_positive_pull_squares', 'lr_negative_pull_squares', 'odds_ratio_pull_squares', 'lift_pull_squares',
      'net_benefit_pull_squares', 'roc_auc_pull_squares', 'gini_pull_squares', 'average_precision_pull_squares',
      'ks_pull_squares', 'log_loss_pull_squares', 'brier_pull_squares', 'ece_pull_squares', 'ks_low', 'ks_high',
      'partial_auc_low', 'partial_auc_high', 'roc_auc_error_low', 'roc_auc_error_high', 'brier_skill_low',
      'brier_skill_high', 'ece_low', 'ece_high', 'tp_low', 'tp_high', 'fp_low', 'fp_high', 'fn_low', 'fn_high',
      'tn_low', 'tn_high', 'flagged_low', 'flagged_high', 'flagged_rate_low', 'flagged_rate_high', 'prevalence_low',
      'prevalence_high', 'accuracy_low', 'accuracy_high', 'precision_low', 'precision_high', 'recall_low',
      'recall_high', 'specificity_low', 'specificity_high', 'npv_low', 'npv_high', 'fpr_low', 'fpr_high', 'fnr_low',
      'fnr_high', 'fdr_low', 'fdr_high', 'balanced_accuracy_low', 'balanced_accuracy_high', 'f1_low', 'f1_high',
      'fbeta_low', 'fbeta_high', 'mcc_low', 'mcc_high', 'kappa_low', 'kappa_high', 'jaccard_low', 'jaccard_high',
      'youden_low', 'youden_high', 'markedness_low', 'markedness_high', 'net_benefit_low', 'net_benefit_high',
      'roc_auc_low', 'roc_auc_high', 'gini_low', 'gini_high', 'lr_positive_low', 'lr_positive_high', 'lr_negative_low',
      'lr_negative_high', 'odds_ratio_low', 'odds_ratio_high', 'lift_low', 'lift_high', 'average_precision_low',
      'average_precision_high', 'log_loss_low', 'log_loss_high', 'brier_low', 'brier_high', 'is_named_segment',
      'reference_set', 'reference_weight', 'is_row'], q.group_keys + ['first_part', 'second_part', 'third_part',
      'set_number', 'tp_covariance', 'fp_covariance', 'fn_covariance', 'tn_covariance', 'flagged_covariance',
      'flagged_rate_covariance', 'prevalence_covariance', 'accuracy_covariance', 'precision_covariance',
      'recall_covariance', 'specificity_covariance', 'npv_covariance', 'fpr_covariance', 'fnr_covariance',
      'fdr_covariance', 'balanced_accuracy_covariance', 'f1_covariance', 'fbeta_covariance', 'mcc_covariance',
      'kappa_covariance', 'jaccard_covariance', 'youden_covariance', 'markedness_covariance', 'lr_positive_covariance',
      'lr_negative_covariance', 'odds_ratio_covariance', 'lift_covariance', 'net_benefit_covariance',
      'roc_auc_covariance', 'gini_covariance', 'average_precision_covariance', 'ks_covariance', 'log_loss_covariance',
      'brier_covariance', 'ece_covariance']]) %}
  {% set attached = sqleval.stage_attached_4(q, stacked) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set correlations = sqleval.stage_correlations_5(q, rows) %}
  {% set correlations_2 = sqleval.stage_correlations_6(q, correlations) %}
  {% set correlations_3 = sqleval.stage_correlations_3(q, correlations_2) %}
  {% set correlations_4 = sqleval.stage_correlations_4(q, correlations_3) %}
  {% do return(correlations_4) %}
{%- endmacro %}

{% macro segments_within(q, segments) -%}
  {% set named = sqleval.stage_named(q, segments) %}
  {% set within_whole = sqleval.stage_within_whole(q, named) %}
  {% set within_whole_2 = sqleval.stage_within_whole_2(q, within_whole) %}
  {% set within_whole_3 = sqleval.stage_within_whole_3(q, within_whole_2) %}
  {% set within_whole_4 = sqleval.stage_within_whole_4(q, within_whole_3) %}
  {% set within_whole_5 = sqleval.stage_within_whole_5(q, within_whole_4) %}
  {% set within_whole_6 = sqleval.stage_within_whole_6(q, within_whole_5) %}
  {% set correlations = sqleval.stage_correlations_7(q, within_whole_6) %}
  {% do return(correlations) %}
{%- endmacro %}

{% macro contrast_result(q, segments) -%}
  {% set steps = sqleval.numbers(q, q.n_figures) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', segments, steps, ['step']) %}
  {% set each_metric = sqleval.stage_each_metric(q, with_steps) %}
  {% set named = sqleval.stage_named(q, each_metric) %}
  {% set whole = sqleval.stage_whole(q, named) %}
  {% set reference = sqleval.stage_reference(q, whole) %}
  {% set valid = sqleval.stage_valid(q, reference) %}
  {% set contrast = sqleval.stage_contrast(q, valid) %}
  {% set contrast_2 = sqleval.stage_contrast_5(q, contrast) %}
  {% set contrast_3 = sqleval.stage_contrast_6(q, contrast_2) %}
  {% set contrast_4 = sqleval.stage_contrast_7(q, contrast_3) %}
  {% set contrast_5 = sqleval.stage_contrast_8(q, contrast_4) %}
  {% set contrast_6 = sqleval.stage_contrast_4(q, contrast_5) %}
  {% set contrast_7 = sqleval.stage_contrast_9(q, contrast_6) %}
  {% set shortfalls = sqleval.stage_shortfalls(q, contrast_7) %}
  {% set positives_known = sqleval.stage_positives_known(q, shortfalls) %}
  {% set kept = sqleval.stage_kept(q, positives_known) %}
  {% do return(sqleval.select_contrast_result(q, kept)) %}
{%- endmacro %}

{% macro quantiles(q, cases) -%}
  {% do return(sqleval.quantiles_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored_2(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set quantiles = sqleval.stage_quantiles(q, sweep) %}
  {% do return(quantiles) %}
{%- endmacro %}

{% macro quantiles_in_ranges(q, cases) -%}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored_2(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set quantiles = sqleval.stage_quantiles(q, sweep) %}
  {% do return(quantiles) %}
{%- endmacro %}

{% macro starts(q, cases) -%}
  {% do return(sqleval.starts_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored_2(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set quantiles = sqleval.stage_quantiles(q, sweep) %}
  {% set distinct_values = sqleval.stage_distinct_values(q, quantiles) %}
  {% set own_values = sqleval.stage_own_values(q, distinct_values) %}
  {% set own_values_2 = sqleval.stage_own_values_2(q, own_values) %}
  {% set starts = sqleval.stage_starts(q, own_values_2) %}
  {% set numbered_starts = sqleval.stage_numbered_starts(q, starts) %}
  {% do return(numbered_starts) %}
{%- endmacro %}

{% macro starts_in_ranges(q, cases) -%}
  {% set reference_rows = sqleval.stage_reference_rows(q, cases) %}
  {% set scored = sqleval.stage_scored_2(q, reference_rows) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set quantiles = sqleval.stage_quantiles(q, sweep) %}
  {% set ranged_2 = sqleval.stage_ranged(q, quantiles) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_3(q, ranged_2) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_2(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets(q, offsets_2) %}
  {% set distinct_values = sqleval.stage_distinct_values_2(q, with_offsets_2) %}
  {% set own_values = sqleval.stage_own_values(q, distinct_values) %}
  {% set own_values_2 = sqleval.stage_own_values_2(q, own_values) %}
  {% set starts = sqleval.stage_starts(q, own_values_2) %}
  {% set numbered_starts = sqleval.stage_numbered_starts(q, starts) %}
  {% do return(numbered_starts) %}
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
  {% set period_faults = sqleval.stage_period_faults(q, references) %}
  {% do return(period_faults) %}
{%- endmacro %}

{% macro bands_quantiles(q, period_faults, placed) -%}
  {% set amounts = sqleval.stage_amounts(q, placed) %}
  {% set levels = sqleval.stage_levels_3(q, amounts) %}
  {% set cells = sqleval.stage_cells_2(q, levels) %}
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
  {% set valid = sqleval.stage_valid_2(q, scorecard_2) %}
  {% set confusion = sqleval.stage_confusion(q, placed) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set faults = sqleval.stage_faults(q, period_faults) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_bands_quantiles(q, kept)) %}
{%- endmacro %}

{% macro drift_quantiles(q, period_faults, placed) -%}
  {% set levels = sqleval.stage_levels_4(q, placed) %}
  {% set cells = sqleval.stage_cells_3(q, levels) %}
  {% set pooled = sqleval.stage_pooled_2(q, cells) %}
  {% set reference = sqleval.stage_reference_2(q, pooled) %}
  {% set reference_2 = sqleval.stage_reference_3(q, reference) %}
  {% set absent = sqleval.stage_absent(q, reference_2) %}
  {% set shares = sqleval.stage_shares(q, absent) %}
  {% set drift = sqleval.stage_drift(q, shares) %}
  {% set valid = sqleval.stage_valid_2(q, drift) %}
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
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_drift_quantiles(q, kept)) %}
{%- endmacro %}

{% macro bands_listed(q, cases, period_faults) -%}
  {% set amounts = sqleval.stage_amounts(q, cases) %}
  {% set placed = sqleval.stage_placed(q, amounts) %}
  {% set levels = sqleval.stage_levels_3(q, placed) %}
  {% set cells = sqleval.stage_cells_2(q, levels) %}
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
  {% set valid = sqleval.stage_valid_2(q, scorecard_2) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set faults = sqleval.stage_faults(q, period_faults) %}
  {% set with_faults = sqleval.cross_join(q, 'with_faults', audit, faults, ['n_faults']) %}
  {% set objected = sqleval.stage_objected(q, with_faults) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, objected) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_bands_quantiles(q, kept)) %}
{%- endmacro %}

{% macro drift_listed(q, cases, period_faults) -%}
  {% set placed = sqleval.stage_placed(q, cases) %}
  {% set levels = sqleval.stage_levels_4(q, placed) %}
  {% set cells = sqleval.stage_cells_3(q, levels) %}
  {% set pooled = sqleval.stage_pooled_2(q, cells) %}
  {% set reference = sqleval.stage_reference_2(q, pooled) %}
  {% set reference_2 = sqleval.stage_reference_3(q, reference) %}
  {% set absent = sqleval.stage_absent(q, reference_2) %}
  {% set shares = sqleval.stage_shares(q, absent) %}
  {% set drift = sqleval.stage_drift(q, shares) %}
  {% set valid = sqleval.stage_valid_2(q, drift) %}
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
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_drift_quantiles(q, kept)) %}
{%- endmacro %}

{% macro confusion_numbered(q, cases) -%}
  {% set flags = sqleval.stage_flags(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set steps = sqleval.numbers(q, 4) %}
  {% set with_steps = sqleval.cross_join(q, 'with_steps', confusion, steps, ['step']) %}
  {% set each_cell = sqleval.stage_each_cell(q, with_steps) %}
  {% set valid = sqleval.stage_valid_2(q, each_cell) %}
  {% set improbable = sqleval.stage_improbable(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_confusion_numbered(q, kept)) %}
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
  {% set valid = sqleval.stage_valid_2(q, each_cell) %}
  {% set improbable = sqleval.stage_improbable(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_confusion_numbered(q, kept)) %}
{%- endmacro %}

{% macro confusion_classes(q, inputs) -%}
  {% set cleaned = sqleval.stage_cleaned_3(q, inputs) %}
  {% set coded = sqleval.stage_coded_2(q, cleaned) %}
  {% set outcomes = sqleval.stage_outcomes_4(q, coded) %}
  {% set observations = sqleval.stage_observations_6(q, outcomes) %}
  {% set observations_2 = sqleval.stage_observations_7(q, observations) %}
  {% set groups = sqleval.stage_groups(q, observations_2) %}
  {% set cells = sqleval.stage_cells_4(q, observations_2) %}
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
  {% set valid = sqleval.stage_valid_2(q, matrix) %}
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
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_confusion_numbered(q, kept)) %}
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
  {% set sweep = sqleval.stage_sweep_3(q, tally_2) %}
  {% set thresholds = sqleval.stage_thresholds(q, sweep) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid_2(q, in_range) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_sweep_steps(q, kept)) %}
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
  {% set sweep = sqleval.stage_sweep_3(q, tally_2) %}
  {% set thresholds = sqleval.stage_thresholds_2(q, sweep) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid_2(q, in_range) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_sweep_steps(q, kept)) %}
{%- endmacro %}

{% macro sweep_all(q, cases) -%}
  {% do return(sqleval.sweep_all_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, empty_group], [none, none]) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, stacked) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid_2(q, in_range) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_sweep_steps(q, kept)) %}
{%- endmacro %}

{% macro sweep_all_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set thresholds_only = sqleval.stage_thresholds_only(q, sweep) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set empty_group = sqleval.stage_empty_group(q, confusion) %}
  {% set stacked = sqleval.union(q, [thresholds_only, empty_group], [none, none]) %}
  {% set thresholds = sqleval.stage_thresholds_3(q, stacked) %}
  {% set metrics = sqleval.stage_metrics_2(q, thresholds) %}
  {% set in_range = sqleval.stage_in_range(q, metrics) %}
  {% set valid = sqleval.stage_valid_2(q, in_range) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_sweep_steps(q, kept)) %}
{%- endmacro %}

{% macro best_threshold_fixed(q, cases) -%}
  {% do return(sqleval.best_threshold_fixed_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set fixed_costs = sqleval.stage_fixed_costs(q, confusion) %}
  {% set baselines = sqleval.stage_baselines(q, fixed_costs) %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set highest = sqleval.stage_highest(q, scored) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_5(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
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
  {% set valid = sqleval.stage_valid_2(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_best_threshold_fixed(q, kept)) %}
{%- endmacro %}

{% macro best_threshold_fixed_in_ranges(q, cases) -%}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set fixed_costs = sqleval.stage_fixed_costs(q, confusion) %}
  {% set baselines = sqleval.stage_baselines(q, fixed_costs) %}
  {% set tally = sqleval.stage_tally(q, cases) %}
  {% set scored = sqleval.stage_scored_2(q, tally) %}
  {% set ranged = sqleval.stage_ranged(q, scored) %}
  {% set highest = sqleval.stage_highest_2(q, ranged) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_6(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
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
  {% set valid = sqleval.stage_valid_2(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_best_threshold_fixed(q, kept)) %}
{%- endmacro %}

{% macro best_threshold_priced(q, cases) -%}
  {% do return(sqleval.best_threshold_priced_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set baselines = sqleval.stage_baselines(q, confusion) %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set highest = sqleval.stage_highest(q, scored) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_5(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally = sqleval.stage_tally(q, levels) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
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
  {% set valid = sqleval.stage_valid_2(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_best_threshold_fixed(q, kept)) %}
{%- endmacro %}

{% macro best_threshold_priced_in_ranges(q, cases) -%}
  {% set flags = sqleval.stage_flags_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, flags) %}
  {% set baselines = sqleval.stage_baselines(q, confusion) %}
  {% set tally = sqleval.stage_tally(q, cases) %}
  {% set scored = sqleval.stage_scored_2(q, tally) %}
  {% set ranged = sqleval.stage_ranged(q, scored) %}
  {% set highest = sqleval.stage_highest_2(q, ranged) %}
  {% set highest_scores = sqleval.stage_highest_scores(q, highest) %}
  {% set buckets = sqleval.stage_buckets_6(q, highest_scores) %}
  {% set levels = sqleval.stage_levels(q, buckets) %}
  {% set tally_2 = sqleval.stage_tally(q, levels) %}
  {% set ranged_2 = sqleval.stage_ranged(q, tally_2) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged_2) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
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
  {% set valid = sqleval.stage_valid_2(q, in_range_2) %}
  {% set confusion_2 = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_best_threshold_fixed(q, kept)) %}
{%- endmacro %}

{% macro gains_bands(q, cases) -%}
  {% do return(sqleval.gains_bands_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set near_cuts = sqleval.stage_near_cuts(q, sweep) %}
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
  {% set cuts = sqleval.stage_cuts(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid_2(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_gains_bands(q, kept)) %}
{%- endmacro %}

{% macro gains_bands_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set near_cuts = sqleval.stage_near_cuts(q, sweep) %}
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
  {% set cuts = sqleval.stage_cuts(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid_2(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_gains_bands(q, kept)) %}
{%- endmacro %}

{% macro gains_top(q, cases) -%}
  {% do return(sqleval.gains_top_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
  {% set near_cuts = sqleval.stage_near_cuts_2(q, sweep) %}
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
  {% set cuts = sqleval.stage_cuts(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid_2(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_gains_bands(q, kept)) %}
{%- endmacro %}

{% macro gains_top_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
  {% set near_cuts = sqleval.stage_near_cuts_2(q, sweep) %}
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
  {% set cuts = sqleval.stage_cuts(q, agreed) %}
  {% set bands = sqleval.stage_bands(q, cuts) %}
  {% set bands_2 = sqleval.stage_bands_2(q, bands) %}
  {% set bands_3 = sqleval.stage_bands_3(q, bands_2) %}
  {% set figures = sqleval.stage_figures(q, bands_3) %}
  {% set metrics = sqleval.stage_metrics_2(q, figures) %}
  {% set valid = sqleval.stage_valid_2(q, metrics) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_gains_bands(q, kept)) %}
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
  {% set valid = sqleval.stage_valid_2(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_2 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_2) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_calibration_uniform(q, kept)) %}
{%- endmacro %}

{% macro calibration_quantile(q, cases) -%}
  {% do return(sqleval.calibration_quantile_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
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
  {% set valid = sqleval.stage_valid_2(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_calibration_uniform(q, kept)) %}
{%- endmacro %}

{% macro calibration_quantile_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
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
  {% set valid = sqleval.stage_valid_2(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_calibration_uniform(q, kept)) %}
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
  {% set influences = sqleval.stage_influences_6(q, with_totals) %}
  {% set units = sqleval.stage_units_3(q, influences) %}
  {% set leverages = sqleval.stage_leverages_3(q, units) %}
  {% set pulls = sqleval.stage_pulls_3(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_4(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_4(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set student = sqleval.stage_student(q, clusters_2) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked_2 = sqleval.union(q, [calibration_2, student_5], [q.group_keys + ['bin', 'low', 'high', 'n',
      'positives', 'mean_score', 'rate', 'rate_size'], q.group_keys + ['bin', 'clusters', 'rate_by_row',
      'rate_pull_squares', 'cluster_size', 'among_labeled_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged_2(q, stacked_2) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set effects = sqleval.stage_effects_3(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_4(q, effects) %}
  {% set bounds = sqleval.stage_bounds_3(q, effects_2) %}
  {% set bounds_2 = sqleval.stage_bounds_4(q, bounds) %}
  {% set valid = sqleval.stage_valid_2(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_3 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_3) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_calibration_uniform_clustered(q, kept)) %}
{%- endmacro %}

{% macro calibration_quantile_clustered(q, cases) -%}
  {% do return(sqleval.calibration_quantile_clustered_in_ranges(q, cases)) if q.is_distributed else none %}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set sweep = sqleval.stage_sweep_3(q, tally) %}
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
  {% set attached = sqleval.stage_attached_5(q, stacked_3) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set losses = sqleval.stage_losses_2(q, rows) %}
  {% set with_totals = sqleval.stage_with_totals_4(q, losses) %}
  {% set influences = sqleval.stage_influences_6(q, with_totals) %}
  {% set units = sqleval.stage_units_3(q, influences) %}
  {% set leverages = sqleval.stage_leverages_3(q, units) %}
  {% set pulls = sqleval.stage_pulls_3(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_4(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_4(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set student = sqleval.stage_student(q, clusters_2) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked_4 = sqleval.union(q, [calibration_2, student_5], [q.group_keys + ['bin', 'low', 'high', 'n',
      'positives', 'mean_score', 'rate', 'rate_size'], q.group_keys + ['bin', 'clusters', 'rate_by_row',
      'rate_pull_squares', 'cluster_size', 'among_labeled_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged_2(q, stacked_4) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set effects = sqleval.stage_effects_3(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_4(q, effects) %}
  {% set bounds = sqleval.stage_bounds_3(q, effects_2) %}
  {% set bounds_2 = sqleval.stage_bounds_4(q, bounds) %}
  {% set valid = sqleval.stage_valid_2(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_5 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_5) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_calibration_uniform_clustered(q, kept)) %}
{%- endmacro %}

{% macro calibration_quantile_clustered_in_ranges(q, cases) -%}
  {% set scored = sqleval.stage_scored_2(q, cases) %}
  {% set tally = sqleval.stage_tally(q, scored) %}
  {% set ranged = sqleval.stage_ranged(q, tally) %}
  {% set within_ranges = sqleval.stage_within_ranges_4(q, ranged) %}
  {% set leaders = sqleval.stage_leaders(q, within_ranges) %}
  {% set offsets = sqleval.stage_offsets_4(q, leaders) %}
  {% set with_offsets = sqleval.stage_with_offsets(q, offsets) %}
  {% set sweep = sqleval.stage_sweep_4(q, with_offsets) %}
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
  {% set attached = sqleval.stage_attached_5(q, stacked_3) %}
  {% set rows = sqleval.stage_rows(q, attached) %}
  {% set losses = sqleval.stage_losses_2(q, rows) %}
  {% set ranged_2 = sqleval.stage_ranged(q, losses) %}
  {% set within_ranges_2 = sqleval.stage_within_ranges_6(q, ranged_2) %}
  {% set leaders_2 = sqleval.stage_leaders(q, within_ranges_2) %}
  {% set offsets_2 = sqleval.stage_offsets_6(q, leaders_2) %}
  {% set with_offsets_2 = sqleval.stage_with_offsets_2(q, offsets_2) %}
  {% set with_totals = sqleval.stage_with_totals_3(q, with_offsets_2) %}
  {% set influences = sqleval.stage_influences_6(q, with_totals) %}
  {% set units = sqleval.stage_units_3(q, influences) %}
  {% set leverages = sqleval.stage_leverages_3(q, units) %}
  {% set pulls = sqleval.stage_pulls_3(q, leverages) %}
  {% set pulls_2 = sqleval.stage_pulls_4(q, pulls) %}
  {% set clusters = sqleval.stage_clusters_4(q, pulls_2) %}
  {% set clusters_2 = sqleval.stage_clusters_2(q, clusters) %}
  {% set student = sqleval.stage_student(q, clusters_2) %}
  {% set student_2 = sqleval.stage_student_2(q, student) %}
  {% set student_3 = sqleval.stage_student_3(q, student_2) %}
  {% set student_4 = sqleval.stage_student_4(q, student_3) %}
  {% set student_5 = sqleval.stage_student_5(q, student_4) %}
  {% set stacked_4 = sqleval.union(q, [calibration_2, student_5], [q.group_keys + ['bin', 'low', 'high', 'n',
      'positives', 'mean_score', 'rate', 'rate_size'], q.group_keys + ['bin', 'clusters', 'rate_by_row',
      'rate_pull_squares', 'cluster_size', 'among_labeled_z', 'equal_z']]) %}
  {% set merged = sqleval.stage_merged_2(q, stacked_4) %}
  {% set counted = sqleval.stage_counted(q, merged) %}
  {% set effects = sqleval.stage_effects_3(q, counted) %}
  {% set effects_2 = sqleval.stage_effects_4(q, effects) %}
  {% set bounds = sqleval.stage_bounds_3(q, effects_2) %}
  {% set bounds_2 = sqleval.stage_bounds_4(q, bounds) %}
  {% set valid = sqleval.stage_valid_2(q, bounds_2) %}
  {% set improbable = sqleval.stage_improbable_2(q, cases) %}
  {% set confusion_2 = sqleval.stage_confusion(q, improbable) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion_2) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups(q, audit) %}
  {% set stacked_5 = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked_5) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_calibration_uniform_clustered(q, kept)) %}
{%- endmacro %}

{% macro tally_exact(q, cases) -%}
  {% set stored_scores = sqleval.stage_stored_scores(q, cases) %}
  {% set tally_rows = sqleval.stage_tally_rows(q, stored_scores) %}
  {% set tally_rows_2 = sqleval.stage_tally_rows_2(q, tally_rows) %}
  {% set stored_tally = sqleval.stage_stored_tally(q, tally_rows_2) %}
  {% set signed = sqleval.stage_signed(q, stored_tally) %}
  {% set valid = sqleval.stage_valid_2(q, signed) %}
  {% set confusion = sqleval.stage_confusion(q, cases) %}
  {% set labels_across = sqleval.stage_labels_across(q, confusion) %}
  {% set audit = sqleval.stage_audit(q, labels_across) %}
  {% set invalid_groups = sqleval.stage_invalid_groups_2(q, audit) %}
  {% set stacked = sqleval.union(q, [valid, invalid_groups], [none, q.group_keys + ['stored_label', 'n_invalid']]) %}
  {% set worst = sqleval.stage_worst(q, stacked) %}
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_tally_exact(q, kept)) %}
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
  {% set valid = sqleval.stage_valid_2(q, signed) %}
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
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_tally_snapped(q, kept)) %}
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
  {% set valid = sqleval.stage_valid_2(q, signed) %}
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
  {% set kept = sqleval.stage_kept_2(q, worst) %}
  {% do return(sqleval.select_tally_snapped(q, kept)) %}
{%- endmacro %}
