-- Small expressions that the stages and metrics share. They are expanded in place.

-- Limits x to the range from low to high. Unlike least() and greatest(), it keeps a NULL on every
-- engine.
create macro clip(x, low, high) as case when x < low then low when x > high then high else x end;

-- Sums x over the rows that meet a condition, and gives 0 if there are none.
create macro total(x, condition) as coalesce(sum(x) filter (where condition), 0);

-- The tolerance for rounding: two doubles that are this close stand for the same number.
create macro tolerance(x) as 1e-12 * abs(x);

-- This is a - b, or 0 if they differ by rounding alone.
create macro less(a, b) as case when abs(a - b) <= tolerance(a) then 0 else a - b end;

-- This is sqrt(a * b), in a form that avoids the product, which could overflow.
create macro geometric_mean(a, b) as a * sqrt(b / a);

-- Marks a score that is about to be summed or squared. A dialect whose engine raises on underflow
-- or overflow replaces this macro, and takes a score that would cause one as 0.
create macro summable(x) as x;


-- Reading values

-- Whether a double is not NaN. Most dialects replace this macro with their own test.
create macro is_number(x) as not isnan(x);

-- Reads NaN as missing, because NaN sorts and compares differently on each engine.
create macro number(x) as case when is_number(x) then x end;

-- Converts a user's score to the stages' direction, where higher always means positive, or converts
-- it back. Both branches turn -0.0 into 0.0, as some engines would keep the two apart.
create macro signed(x, is_reversed) as case when is_reversed then 0.0 - x else x + 0.0 end;

-- With unscored="last", a case with no score is ranked at minus infinity. This keeps every real
-- score and threshold above that.
create macro above_unscored(x) as clip(x, -1.7976931348623157e308, 'inf'::double);

-- Whether a weight is invalid. A formula multiplies at most two sums of weights, so the limit keeps
-- its result within a double's range.
create macro bad_weight(x) as x < 0 or x > 1e100;

create macro bad_count(x) as x < 0 or x > 1e18 or x <> floor(x);

-- Whether a number is 2^53 or more, where one double stands for several whole numbers.
create macro beyond_a_double(x) as abs(x) >= 9007199254740992.0;

-- Rounds a threshold as the score's column would store it, so that a 4-byte score of 0.7 meets a
-- threshold of 0.7.
create macro as_stored(x, float32) as
  case when float32 and abs(x) > 1e-44 and abs(x) < 3.4e38 then x::float::double else x end;

-- Recovers the short decimal that a 4-byte float stands for: 0.7, and not 0.699999988.
create macro as_short_decimal(x) as case
  when abs(x) > 1e9 or abs(x) < 1e-6 then x
  when (floor(x * 1000 + 0.5) / 1000)::float::double = x then floor(x * 1000 + 0.5) / 1000
  when (floor(x * 1000000 + 0.5) / 1000000)::float::double = x then floor(x * 1000000 + 0.5) / 1000000
  else x
end;

-- Whether text is a number in plain digits, such as -12 or 3.50.
create macro is_numeral(spelled) as rtrim(spelled, '0123456789.-') = '';

create macro is_digits(spelled) as rtrim(spelled, '0123456789-') = '';

-- Whether text is a number between -1 and 1 with a decimal point, as most scores are.
create macro is_fraction(spelled) as rtrim(spelled, '0123456789') in ('0.', '-0.');

-- Most labels are 0 or 1. A test for those comes first, and spares each row the work on its text.
create macro is_bit(spelled) as spelled in ('0', '1');

-- The text by which a class is compared. `folded` is `spelled` in lower case. The flags say which
-- spellings count as a number: true/false, yes/no, the letters y/n and t/f, and numerals such as
-- 1.0.
create macro class_code(spelled, folded, truths, answers, letters, numerals) as case
  when is_bit(folded) then folded
  when (truths and folded = 'true') or (answers and folded = 'yes') or (letters and folded in ('y', 't'))
    then '1'
  when (truths and folded = 'false') or (answers and folded = 'no') or (letters and folded in ('n', 'f'))
    then '0'
  when numerals and rtrim(rtrim(folded, '0'), '.') <> rtrim(folded, '0')
    and is_digits(rtrim(rtrim(folded, '0'), '.'))
    then rtrim(rtrim(folded, '0'), '.')
  else spelled
end;

-- Which pair a one-letter label belongs to. Labels from one pair (Y/N or t/f) need no `positive`,
-- but a mixture such as N and T does.
create macro pair_of_letters(folded) as
  case when folded in ('y', 'n') then 1 when folded in ('t', 'f') then 2 end;


-- Probabilities

-- Whether scores from low to high are probabilities. A model's rounding can put one a little
-- outside [0, 1], which is allowed.
create macro are_probabilities(low, high) as coalesce(low >= -0.0001 and high <= 1.0001, true);

create macro as_probability(x) as summable(clip(x, 0, 1));

-- The probability of a case that has a score, whether or not it has a label.
create macro any_probability(score, unlabeled_score) as as_probability(coalesce(score, unlabeled_score));

-- Whether a row's class scores add up to 1, give or take 0.05 for scores that were rounded.
create macro is_distribution(score_sum) as abs(score_sum - 1) <= 0.050000001;

-- Whether a class score is further below zero than a model's rounding explains.
create macro is_negative_score(x) as x < -0.0001;

-- The probability that a logit stands for. Some engines raise where exp() overflows or underflows,
-- which is from about 708 on.
create macro sigmoid(x) as case when x < -700 then 0.0 when x > 700 then 1.0 else 1 / (1 + exp(-x)) end;

-- A class's odds against the class with the highest logit. The softmax divides these by their sum.
create macro odds_against(x, highest) as
  case when x = highest then 1.0 when x < highest - 700 then 0.0 else exp(x - highest) end;

-- The log loss of giving probability p to the true outcome. As in scikit-learn, p is clipped at
-- 2^-52.
create macro log_loss_of(p) as -ln(clip(p, 2.220446049250313e-16, 0.9999999999999998));

-- The residual: the outcome (1 or 0) minus its predicted probability.
create macro gap(y, p) as case when y then 1 - p else -p end;

-- A row's residual if it falls in the given one of ece's ten bins, and zero otherwise. `tenth` is
-- the row's own bin.
create macro residual_in_bin(bin, tenth, y, p) as case when tenth <> bin then 0 else gap(y, p) end;

-- An aggregate: the size of each bin's total residual, added up over the ten bins.
create macro binned_residuals(w, tenth, y, p) as
  abs(sum(w * residual_in_bin(0, tenth, y, p)))
  + abs(sum(w * residual_in_bin(1, tenth, y, p)))
  + abs(sum(w * residual_in_bin(2, tenth, y, p)))
  + abs(sum(w * residual_in_bin(3, tenth, y, p)))
  + abs(sum(w * residual_in_bin(4, tenth, y, p)))
  + abs(sum(w * residual_in_bin(5, tenth, y, p)))
  + abs(sum(w * residual_in_bin(6, tenth, y, p)))
  + abs(sum(w * residual_in_bin(7, tenth, y, p)))
  + abs(sum(w * residual_in_bin(8, tenth, y, p)))
  + abs(sum(w * residual_in_bin(9, tenth, y, p)));

-- The variance of a case's residual in a bin, if the probability is calibrated.
create macro variance_in_bin(bin, tenth, p) as case when tenth <> bin then 0 else p * (1 - p) end;


-- Grids

-- The number of the edge nearest to x, in a grid of equal steps over [0, 1]. Flooring x * steps
-- would be wrong where it rounds to just under a whole number, so callers compare x with this edge.
create macro nearest_edge(x, steps) as floor(clip(x, 0, 1) * steps + 0.5);

-- Rounds x to 53 - k significant bits, where factor is 2^k + 1 (Veltkamp's splitting).
create macro round_bits(x, factor) as x * factor - (x * factor - x);

-- Rounds a score to the grid of approximate=True. It keeps 15 significant bits of the score or,
-- between a half and one, of its distance from one. Saved tallies hold these values, so the grid
-- must not change.
create macro snap(x) as case
  when abs(x) > 0.5 and abs(x) < 1 then sign(x) - round_bits(sign(x) - x, 274877906945.0)
  when abs(x) < 1e290 then round_bits(x, 274877906945.0)
  else x
end;

-- The weight of the pairs of cases that one cell of that grid ties, if its scores differ. w is the
-- sum of the cell's weights, and w2 the sum of their squares.
create macro pairs_in_cell(low, high, w, w2) as case when low < high then w * w - w2 else 0 end;

-- Whether the grid ties over a quarter of all pairs. Groups of under four cases are exempt, as
-- chance alone could do that to them.
create macro too_blurred(pairs, w, w2) as w * w >= 4 * w2 and pairs > (w * w - w2) / 4;


-- Curves

-- How far along one axis of a curve a rate lies, from 0 to 2. The fourth root gives more room to
-- the curve's start, where the few highest scores decide its shape.
create macro axis_position(share) as coalesce(share + sqrt(sqrt(share)), 2);

-- Which of a curve's `points` stretches of equal length a confusion matrix falls in.
create macro stretch_at(tp, fn, fp, tn, points) as
  ceil(points * ((axis_position(tp / (tp + fn)) + axis_position(fp / (fp + tn))) / 4));


-- Requirements

-- The tolerance at a requirement's bound: a value that misses it by rounding alone counts as on it.
create macro leeway(bound) as case when bound = 0 then 1e-15 else tolerance(bound) end;

-- Whether some value from low to high meets the comparison. Swap low and high to ask whether every
-- value does.
create macro meets(low, high, comparison, bound) as case
  when comparison = '>=' then high >= bound - leeway(bound)
  when comparison = '>' then high > bound + leeway(bound)
  when comparison = '<=' then low <= bound + leeway(bound)
  when comparison = '<' then low < bound - leeway(bound)
  else high >= bound - leeway(bound) and low <= bound + leeway(bound)
end;


-- Drift

-- An empty band counts as a share of 0.0001, so that its logarithm is finite.
create macro nonzero_share(share) as case when share = 0 then 0.0001 else share end;

-- One band's term in the population stability index (PSI).
create macro psi_term(share, reference) as
  (nonzero_share(share) - nonzero_share(reference)) * ln(nonzero_share(share) / nonzero_share(reference));


-- Estimates

-- Whether the labelled cases span the scores of a `whole` weight, of which some lies `beyond` them.
-- That may be 2% and four times what chance would give, but no more than half.
create macro is_spanned(beyond, by_chance, whole) as beyond <= least(0.02 * whole + 4 * by_chance, whole / 2);


-- Folds

-- The remainder of a whole number, which is exact up to 2^52.
create macro modulo(x, divisor) as x - floor(x / divisor) * divisor;

-- One round of a hash of the whole numbers under the prime 33554393. Every engine has this
-- arithmetic, and none shares a hash function with the others.
create macro scrambled(x) as modulo((x + 12345701.0) * (x + 20911027.0), 33554393.0);

-- A fold's part of a sum if it is at most half of the whole, and otherwise 0.
create macro if_minor(x, whole) as case when x <= whole / 2 then x else 0 end;

-- The sum over the other folds: the whole minus this fold's part x. If x is most of the whole,
-- rounding would lose the small parts, so their own sum `minors` is used.
create macro sum_of_others(x, whole, minors) as case when x <= whole / 2 then whole - x else minors end;


-- Classes

-- A metric's mean over the classes for which it is defined. A class's `share` is 1 in a macro
-- average, and its weight in a weighted one.
create macro class_average(x, share) as sum(share * x) / sum(share) filter (where x is not null);

-- A class that is never predicted would drop out of an average, and might so improve it. It gets
-- the value that one false alarm would give it.
create macro or_if_unpredicted(x, flagged, with_a_false_alarm) as
  coalesce(x, case when flagged = 0 then with_a_false_alarm end);
