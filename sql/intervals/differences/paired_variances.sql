-- Chooses a paired test's variance, continuity correction and degrees of freedom. The classic
-- method takes the textbook's variance. The adjusted one takes the largest of the candidates.

-- `kind` is 'cells' for a metric of the flags, 'ranks' for one of each class's ranks, and 'mean' for
-- a loss. `widest` is the width of the metric's range.
select
  *,
  abs(case
    when kind = 'cells' then by_row
    when kind = 'ranks' then unbiased(pos_by_row, pos_size) + unbiased(by_row - pos_by_row, neg_size)
    when kind = 'mean' then unbiased(by_row, whole_size)
  end) as row_variance,
  case when $clustered then clustered(pull_squares, clusters, $classic) else row_variance end as unit_variance,
  (model_value + baseline_value) / 2 as midway,
  -- A sample often lacks the cases that would matter most, so the adjusted method adds one. It is a
  -- positive of unseen weight, or as dear as the dear ones are. For the average precision it is also a
  -- negative among the positives. A mean over many classes has a `prior` for its small ones.
  case when $classic then 0 else coalesce(prior, 0) + coalesce(case
    when kind = 'cells' then power(
      (pos_step_squares / pos_steps * (pos_typical + unseen) - pos_steps / pos_size) * (pos_total / (pos_total + unseen)), 2
    )
    when kind = 'mean' then unseen_variance(unseen, pos_total * sqrt(pos_by_row / pos_total_square), pos_total)
    else unseen_variance(unseen, 1, pos_total) * clip((1 - midway) * (least(widest, 2) - 1 + midway), 0, 1)
      + case when is_average_precision then unseen_variance(neg_typical, midway, pos_total) else 0 end
  end, 0) end as lacking,
  case when $classic or unit_variance > row_variance then unit_variance
    when unit_variance is not null then row_variance end + lacking as variance,
  -- The variance if the models' flags were exchangeable, which for a share is McNemar's. Models that
  -- never differ here may differ in another sample, so it is at least that of two switched flags, or
  -- of one reordered pair of cases. Those two flags may be of the kind that the sample lacks.
  2 * power(step_squares / steps + case when prior is null then sqrt(lacking) else 0 end, 2) as two_switches,
  case
    when kind = 'ranks' then power(least(widest, 2) / (pos_size * neg_size), 2)
    when swap_squares > two_switches then swap_squares
    else two_switches
  end as least_variance,
  case
    when $classic and is_accuracy and not $clustered then discordant / power(pos_total + neg_total, 2)
    when not $classic and least_variance > variance then least_variance
    else variance
  end as null_variance,
  -- The continuity correction is one typical step, which comes close to the exact test.
  case when $classic then 0 else coalesce(swap_squares / swaps, step_squares / steps, 0) end as correction,
  -- A mean has n - 1 degrees of freedom, and the two means of a ranking have Welch and Satterthwaite's.
  unbiased(pos_by_row, pos_size) / row_variance as pos_part,
  clip(floor(1e-9 + case
    when $classic or kind = 'cells' then 1e18
    when kind = 'ranks' then coalesce(
      1 / (power(pos_part, 2) / (pos_size - 1) + power(1 - pos_part, 2) / (neg_size - 1)), fewer - 1
    )
    else whole_size - 1
  end), 1, 'inf'::double) as row_freedom,
  -- Unequal clusters lower the degrees of freedom as far as the variance comes from them (Satterthwaite).
  -- If the models flag alike, both variances are rounding error, which must decide nothing.
  case when $clustered then least(row_freedom, clusters - 1, case when not $classic and unit_variance - row_variance > 1e-6 * null_variance
    then floor(1e-6 + cluster_freedom * power(unit_variance / (unit_variance - row_variance), 2)) else 1e18 end)
  else row_freedom end as freedom
from each_metric
