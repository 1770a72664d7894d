-- How a figure's reference moves with it, through the clusters that they share. `slope` is the
-- regression of the reference on the figure, and `unexplained` the share of its variance that is left.

-- `overlap` is how many times the clusters that the reference's own parts share raise its variance.
-- Figures that agree on every case here may not in another sample. So the adjusted method adds one
-- case that differs, much as Newcombe (1998) does for paired shares. See `events` in variances.sql.
-- A loss needs none, as it differs in every case whose score does.
select
  *,
  sum($weight * covariance) over () as reference_squares,
  coalesce(clip(reference_squares / sum($weight * $weight * pull_squares) over (), 1, 'inf'::double), 1) as overlap,
  sum(case when value is not null then $weight end) over () as all_weights,
  regression(covariance / all_weights, pull_squares, reference_squares / all_weights / all_weights) as slope,
  left_over(slope, covariance / all_weights, pull_squares, reference_squares / all_weights / all_weights)
    as left_by_cluster,
  overlap * case when $classic or $is_loss then left_by_cluster
    else coalesce(clip(left_by_cluster + 1 / events(spread, by_row), 0, 1), 1) end as unexplained
from with_covariances
