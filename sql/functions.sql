-- Small expressions that the stages and metrics share. They are expanded in place.

-- Unlike least() and greatest(), this keeps a NULL on every engine.
create macro clip(x, low, high) as case when x < low then low when x > high then high else x end;

-- NaN is missing. Left in, it would sort and compare differently on each engine.
create macro number(x) as case when not isnan(x) then x end;

-- Veltkamp's split: with factor = 2^k + 1, x rounded to 53 - k significant bits.
create macro round_bits(x, factor) as x * factor - (x * factor - x);

-- The grid of approximate=True, a stored format: 15 significant bits of the score or, between a
-- half and one, of its distance from one.
create macro snap(x) as case
  when abs(x) > 0.5 and abs(x) < 1 then sign(x) - round_bits(sign(x) - x, 274877906945.0)
  when abs(x) < 1e290 then round_bits(x, 274877906945.0)
  else x
end;

-- sqrt(a * b), whose product could overflow.
create macro geometric_mean(a, b) as a * sqrt(b / a);

-- How far apart two doubles may be and still stand for the same number.
create macro slack(x) as 1e-12 * abs(x);

-- The variance of a weighted mean, from sums of: w x, w, w^2 x^2, w^2 x and w^2.
-- When every x is the same, the difference leaves only dust, which is dropped.
create macro mean_variance(wx, w, w2x2, w2x, w2) as case
  when w2x2 - 2 * wx / w * w2x + power(wx / w, 2) * w2 <= slack(w2x2) then 0.0
  else w2x2 - 2 * wx / w * w2x + power(wx / w, 2) * w2
end / (w * w - w2);

-- One end of Wilson's interval for the share p of n cases; z is negative for the low end.
create macro wilson(p, n, z) as (p * n + z * z / 2 + z * sqrt(p * (1 - p) * n + z * z / 4)) / (n + z * z);

-- Outcome minus score on the rows in one of ece's ten bins, and zero elsewhere.
create macro gap_in(bin) as
  case when tenth <> bin then 0.0 when y then 1 - probability else -probability end;

-- The log loss of giving probability p to what happened, clipped at 2^-52 as in scikit-learn.
create macro surprise(p) as -ln(clip(p, 2.220446049250313e-16, 0.9999999999999998));

-- A model's own rounding can put a probability a little outside [0, 1].
create macro are_probabilities(low, high) as coalesce(low >= -1e-4 and high <= 1 + 1e-4, true);

create macro as_probability(x) as tame(clip(x, 0.0, 1.0));

-- Formulas multiply at most two sums of weights, which stays within a double's range.
create macro bad_weight(x) as x < 0 or x > 1e100;

create macro bad_count(x) as x < 0 or x > 1e18 or x <> floor(x);

-- Whether text is a number in plain digits, such as -12 or 3.50.
create macro is_numeral(text) as rtrim(text, '0123456789.-') = '';

-- Whether x, written as text, is a whole number so long that its double stands for others too.
create macro too_long(x, text) as
  case when abs(x) >= 9007199254740992.0 then rtrim(text, '0123456789-') = '' else false end;

-- The short decimal that a 4-byte float stands for: 0.7, and not 0.699999988.
create macro as_meant(x) as case
  when abs(x) > 1e9 then x
  when (floor(x * 1e3 + 0.5) / 1e3)::float::double = x then floor(x * 1e3 + 0.5) / 1e3
  when (floor(x * 1e6 + 0.5) / 1e6)::float::double = x then floor(x * 1e6 + 0.5) / 1e6
  else x
end;

-- Whether the grid ties over a quarter of all pairs of cases. Among fewer than four cases, chance
-- could do that.
create macro too_blurred(pairs, w, w2) as w * w >= 4 * w2 and pairs > (w * w - w2) / 4;

-- The pairs of cases in a cell of the grid, if it holds scores that differ.
create macro blurred_pairs(low, high, w, w2) as case when low < high then w * w - w2 else 0.0 end;

-- The weight of a typical case, from sums of weights and their squares: in a cell or, if that is
-- empty, in the classes that could have filled it.
create macro typical(w, w2, class_w, class_w2) as coalesce(w2 / w, class_w2 / class_w);
