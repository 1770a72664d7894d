-- Whether the labelled cases cover a group's scores. A metric at a threshold needs each side covered.
select
  *,
  without_rate = 0 and is_spanned(
    flagged_beyond + unflagged_beyond, flagged_by_chance + unflagged_by_chance, flagged_whole + unflagged_whole
  ) as is_covered,
  is_covered and is_spanned(flagged_beyond, flagged_by_chance, flagged_whole)
    and is_spanned(unflagged_beyond, unflagged_by_chance, unflagged_whole) as are_sides_covered,
  -- The group's own labels are over three standard errors from the rates that its other cases get.
  n_scored > n_labeled and abs(surprise) > 3 * sqrt(surprise_variance) as is_at_odds
from coverage
