-- Each cluster's leverage: its share of the cases that a metric divides by. A metric that rests on
-- both classes, as the AUC does, takes the larger of its two shares.
select
  *,
  leverage(pos_total, pos_total_square, sum(pos_total) over ()) as among_positives,
  leverage(neg_total, neg_total_square, sum(neg_total) over ()) as among_negatives,
  greatest(among_positives, among_negatives) as among_classes,
  leverage(flagged_total, flagged_total_square, sum(flagged_total) over ()) as among_flagged,
  leverage(unflagged_total, unflagged_total_square, sum(unflagged_total) over ()) as among_unflagged,
  leverage(pos_total + neg_total, pos_total_square + neg_total_square, sum(pos_total + neg_total) over ())
    as among_labeled,
  leverage(scored_total, scored_total_square, sum(scored_total) over ()) as among_scored
from units
