-- The totals and means of a group, from which each of its rows' influences are measured.
select
  sum(pos) as pos_total,
  sum(neg) as neg_total,
  sum(pos) + sum(neg) as labeled_total,
  sum(weight) as scored_total,
  sum(weight * probability) as expected_total,
  sum(pos * placement) / sum(pos) as mean_placement,
  sum(pos * level_precision) / sum(pos) as mean_precision
from placements
