-- Whether the labelled cases cover a group's scores. A metric at a threshold needs each side covered.
select
  *,
  without_rate = 0 and is_spanned(
    flagged_beyond + unflagged_beyond, flagged_by_chance + unflagged_by_chance, flagged_whole + unflagged_whole
  ) as is_covered,
  is_covered and is_spanned(flagged_beyond, flagged_by_chance, flagged_whole)
    and is_spanned(unflagged_beyond, unflagged_by_chance, unflagged_whole) as are_sides_covered
from coverage
