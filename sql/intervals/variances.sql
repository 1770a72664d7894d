-- These macros find the variance of an estimate from each case's influence on it.

-- A formula's derivative by one count, from its values `above` and `below` at the counts `up` and
-- `down` of influences/steps.sql.
create macro slope(above, below, up, down) as (above - below) / (up - down);

-- One class's part of a sum over the classes, changed from `old` to `new`.
create macro with_one_class(all_classes, old, new) as all_classes + (new - old);

-- One cell's term in the delta method's variance. `typical` is the typical weight of its cases.
create macro cell_variance(weight, typical, slope) as weight * typical * power(slope, 2);

-- What the cases at a budget's cut add to it, by lying in two cells at once, or in one that is drawn
-- by lot.
create macro tie_variance(ties, if_flagged, if_unflagged, is_drawn) as
  ties * case when is_drawn then power(if_flagged, 2) + power(if_unflagged, 2) else 2 * if_flagged * if_unflagged end;

-- The variance of half a case that moves a metric from one value to another.
create macro half_a_case(before, after) as coalesce(power(after - before, 2) / 2, 0);

-- The delta method's variance, from the sums of those two terms over the cells. The total influence
-- is zero for a ratio. For a count, subtracting it holds the size of the population fixed. The
-- lightest weight is taken to be that of a case that was certain to be sampled.
create macro delta_variance(sum_of_squares, total_influence, lightest, whole) as
  sum_of_squares - power(total_influence, 2) * (lightest / whole);

-- Whether the delta method can be trusted in a cell. It finds no variance in an empty one, which is
-- far off if the cell's class was sampled, as a typical weight above the lightest shows.
create macro is_cell_informative(cases, typical_weight, lightest) as
  cases > 0 or typical_weight <= lightest * 1.000001;

-- The variance of a weighted mean m of x, from the sums of w, w^2 x^2, w^2 x and w^2. If every x is
-- the same, the subtraction leaves only rounding error, which counts as 0.
create macro mean_variance(m, w, w2x2, w2x, w2) as case
  when w2x2 - 2 * m * w2x + power(m, 2) * w2 <= tolerance(w2x2) then 0
  else w2x2 - 2 * m * w2x + power(m, 2) * w2
end / (w * w - w2);

-- The variance of a ratio r of two weighted sums, of a over b. `bottom` is the second sum, and the rest
-- are the sums of w^2 a^2, w^2 a b and w^2 b^2.
create macro ratio_variance(r, bottom, aa, ab, bb) as abs(aa - 2 * r * ab + r * r * bb) / bottom / bottom;

-- The variance that a case of this weight, whose value is x, adds to a mean over the `whole` weight.
create macro unseen_variance(weight, x, whole) as case when weight > 0 then power(x * weight / (whole + weight), 2) else 0 end;

-- Bessel's correction of the variance of a mean of `size` cases.
create macro unbiased(variance, size) as case when size > 1 + 1e-9 then variance * size / (size - 1) end;

-- The slope of a reference on a figure, from their covariance and variances. It is 0 if the figure's
-- variance is only rounding error. With a slope of 1, what is left is their whole difference, so
-- a steeper one is not needed.
create macro regression(covariance, own, reference) as
  case when own > tolerance(reference) then coalesce(clip(covariance / own, -1, 1), 0) else 0 end;

-- The share of the reference's variance that such a slope leaves.
create macro left_over(slope, covariance, own, reference) as
  coalesce(abs(1 - slope * (2 * covariance - slope * own) / reference), 1);

-- How many events a variance rests on, from the sums of the influences' sizes and of their squares.
-- For a share p of n cases, it is n p (1 - p).
create macro events(spread, squares) as spread * (spread / squares) / 4;

-- How many times a variance must grow for unequal weights, where `excess` is 1 over their effective
-- size, less 1 over their number. It is the rule for clusters, with the cases as the units: the
-- jackknife's 1 - leverage, and Student's t, here by the first term of Fisher's (1925) expansion.
create macro for_leverage(excess, z) as
  coalesce(power((1 + (z * z + 1) / 4 * clip(excess, 0, 0.75)) / (1 - clip(excess, 0, 0.75)), 2), 1);

-- The typical weight of a cell's cases, given that of the cell beside it in its class, of the cell
-- with the same flag, and of the opposite one. A few cases often lack the heavy ones, so one more is
-- imagined, as heavy as the lighter neighbour. An empty cell takes after its class if the weights go
-- by class, and after its flag if they go by flag, as in an audit. If they could do either, it takes
-- the heavier.
create macro likely_weight(weight, own, same_class, same_flag, opposite) as case
  when weight > 0 and same_class > own and same_flag > own
    then (weight * own + power(least(same_class, same_flag), 2)) / (weight + least(same_class, same_flag))
  when weight > 0 then own
  when same_class is null or same_flag is null then coalesce(same_class, same_flag)
  else clip(
    coalesce(same_class * (same_flag / opposite), 'inf'::double),
    least(same_class, same_flag), greatest(same_class, same_flag)
  )
end;

-- Adds one typical case to a cell. So does the other cell of its class, and the result is scaled
-- back to the class's weight.
create macro smoothed(cell, typical, class_weight, other_typical) as
  coalesce((cell + typical) * (class_weight / (class_weight + (typical + other_typical))), 0);

-- A cluster's share of some cases, without each case's own share, which the variance by row allows
-- for. So a cluster of one case has none.
create macro leverage(weight, square, whole) as coalesce(less(weight, square / weight) / whole, 0);

-- Student's degrees of freedom: the number of clusters, less 1. The adjusted method counts unequal
-- clusters as fewer (Carter, Schnepel and Steigerwald 2017), and rounds that up.
create macro freedom(crowding, clusters, classic) as case
  when not classic and crowding * clusters > 1 then greatest(ceil(1 / crowding - 1e-6) - 1, 1)
  else clusters - 1
end;

-- The variance with clusters, from the sum of their squared influences. The classic method has the
-- sandwich's usual factor, and the adjusted one the jackknife's.
create macro clustered(squares, clusters, classic) as
  case when clusters > 1 then squares * case when classic then clusters / (clusters - 1) else (clusters - 1) / clusters end end;

-- The adjusted variance with clusters, which is never less than that by row. What they add to it is
-- known only as well as unequal clusters allow, so that part gets their larger quantile of Student's t
-- (Cochran and Cox 1950). `ratio` is that quantile over the one for equal clusters.
create macro with_excess(by_row, by_cluster, ratio) as by_row + ratio * ratio * clip(by_cluster - by_row, 0, 'inf'::double);

-- The variance at a budget's cut, which moves with the sample, over the variance at a fixed
-- threshold.
create macro budget_variance_ratio(moved, fixed) as case when moved > 0 and fixed > 0 then moved / fixed else 1 end;
