-- Compares a metric with its reference, from the interval that each has alone. `slope` and
-- `unexplained` say how the reference moves with the metric, and are 0 and 1 if it does not.

-- Both intervals use the method of variance estimates recovery (MOVER): Newcombe (1998) for the
-- difference, and Donner and Zou (2012) for the ratio. Under the classic method, a segment that is a
-- `part` of all the cases is compared with the rest of them, as if those were a sample of the same
-- kind. Otherwise `part` is 0, and the rest is the reference.
select
  *,
  less(value, reference_value) as difference,
  value / reference_value as ratio,
  case when part < 1 - 1e-9 then 1 - part end as rest_part,
  -- A bounded metric is read as a share of its range, in as many cases as its interval implies.
  highest - lowest as span,
  implied_size((low - lowest) / span, (high - lowest) / span, $z) as value_size,
  implied_size((reference_low - lowest) / span, (reference_high - lowest) / span, $z)
    * (1 - part) as rest_size,
  clip((reference_value - part * value) / rest_part, lowest, highest) as rest,
  (value - lowest) / span as value_share,
  (rest - lowest) / span as rest_share,
  case when part > 0 and rest_size > 0 then span * (rest_share - wilson_low(rest_share, rest_size, $z))
    else (reference_value - reference_low) / sqrt(rest_part) end as rest_below,
  case when part > 0 and rest_size > 0
    then span * (1 - wilson_low(1 - rest_share, rest_size, $z) - rest_share)
    else (reference_high - reference_value) / sqrt(rest_part) end as rest_above,
  rest_part * joint_margin((1 - slope) * (value - low), rest_above, unexplained) as below,
  rest_part * joint_margin((1 - slope) * (high - value), rest_below, unexplained) as above,
  difference - below as difference_low,
  difference + above as difference_high,
  ratio_low(
    value, low, rest, rest + joint_margin(slope * (value - low), rest_above, unexplained),
    value * rest - slope * power(value - low, 2)
  ) as least_ratio,
  ratio_low(
    rest, rest - joint_margin(slope * (high - value), rest_below, unexplained), value, high,
    value * rest - slope * power(high - value, 2)
  ) as least_inverse,
  case when ratio >= 0 and least_inverse >= 0 then least_ratio / (part * least_ratio + rest_part) end
    as ratio_low,
  case when ratio >= 0 and least_ratio >= 0 then 1 / (part + rest_part * least_inverse) end
    as ratio_high,
  $z * difference / case when difference < 0 then above else below end as by_interval,
  -- Among many segments the far tail decides, and there a share of few cases is far from normal. So
  -- a likelihood ratio test with a continuity correction is also made, and the weaker test counts.
  -- That test is of independent sides, so it is scaled as their dependence scales the margin.
  (value_size * value_share + rest_size * rest_share) / (value_size + rest_size) as pooled,
  sign(value_share - pooled) * clip(value_size * abs(value_share - pooled) - 0.5, 0, 1e300) as excess,
  sqrt(abs(
    deviance(pooled + excess / value_size, pooled, value_size)
    + deviance(pooled - excess / rest_size, pooled, rest_size)
  )) * rest_part * case when difference < 0 then joint_margin(high - value, rest_below, 1) / above
    else joint_margin(value - low, rest_above, 1) / below end as by_likelihood,
  case when not $classic and by_likelihood < abs(by_interval) then sign(difference) * by_likelihood
    else by_interval end as statistic
from reference
