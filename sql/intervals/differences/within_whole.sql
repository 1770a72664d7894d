-- How the figure of all the cases (set number 0) moves with a segment's, whose cases it holds. The
-- last two columns take the place of those of correlation.sql.

-- What the segment leaves unexplained comes from the rest of the cases. If those are few, they often
-- show too little variance by luck. So it is shrunk towards what they would give if they varied as
-- the segment's or all the cases do. For a share or a mean, that counts as four more events, as in the
-- interval of Agresti and Coull (1998). `$base` is the weight that such a metric divides by. Any other
-- metric takes that of the smaller class, and two events.
select
  *,
  max(case when set_number = 0 then by_row end) over () as whole_by_row,
  regression(with_reference, by_row, whole_by_row) as row_slope,
  left_over(row_slope, with_reference, by_row, whole_by_row) as left_by_row,
  max(pos_total) over () <= max(neg_total) over () as is_rare,
  case when $base is not null then $base / max($base) over ()
    when is_rare then pos_total / max(pos_total) over ()
    else neg_total / max(neg_total) over () end as part,
  1 - case when $base_square is not null then $base_square / max($base_square) over ()
    when is_rare then pos_total_square / max(pos_total_square) over ()
    else neg_total_square / max(neg_total_square) over () end as seen_part,
  -- If the rest holds only the larger class, it still moves such a metric, so its share of all the cases stands in.
  case when $base is null and seen_part <= 1e-12 then 1 - whole_square / max(whole_square) over () else seen_part end
    as rest_part,
  rest_part * greatest(1, coalesce(by_row / whole_by_row * part * part / (1 - rest_part), 0)) as modelled_left,
  max(case when set_number = 0 then events(spread, by_row) end) over () * power(1 - part, 2) / rest_part as rest_events,
  shrunk_upwards(left_by_row, coalesce(rest_events, 0), modelled_left, case when $base is null then 2 else 4 end)
    as shrunk,
  -- One heavy case can make a slope too steep, so it is likewise shrunk towards the segment's part.
  case when $clustered then slope when has_reference then 0 else row_slope end as seen_slope,
  case when has_reference then seen_slope
    else -shrunk_upwards(-seen_slope, coalesce(events(spread, by_row), 0), -coalesce(part, 0), 4) end as whole_slope,
  -- A segment that holds all the cases has nothing to be compared with.
  case
    when has_reference then case when $clustered then unexplained else 1 end
    when rest_part > 1e-12 then case when $clustered then left_by_cluster + shrunk - left_by_row else shrunk end
  end as whole_unexplained
from estimates
