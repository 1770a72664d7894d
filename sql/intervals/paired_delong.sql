-- The variance of a difference of two AUCs, from how each row's placement shifts between the models.
select
  sum(pos) as pos_total,
  sum(neg) as neg_total,
  mean_variance(
    sum(pos * shift) / sum(pos), sum(pos),
    sum(pos_square * shift * shift), sum(pos_square * shift), sum(pos_square)
  ) as pos_delong,
  mean_variance(
    sum(neg * shift) / sum(neg), sum(neg),
    sum(neg_square * shift * shift), sum(neg_square * shift), sum(neg_square)
  ) as neg_delong,
  pos_delong + neg_delong as delong,
  -- Welch's degrees of freedom rest on this.
  pos_delong / delong as pos_part
from shifts
