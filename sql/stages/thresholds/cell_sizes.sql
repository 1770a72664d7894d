-- Gives each candidate the totals that the intervals of a weighted confusion matrix read. The least
-- weights come with the row that flags nobody, which alone lacks its cells' squares and cases.
select * replace (
  coalesce(tp_square, 0) as tp_square,
  coalesce(fp_square, 0) as fp_square,
  coalesce(fn_square, pos_total_square) as fn_square,
  coalesce(tn_square, neg_total_square) as tn_square,
  coalesce(tp_cases, 0) as tp_cases,
  coalesce(fp_cases, 0) as fp_cases,
  coalesce(fn_cases, n_positive) as fn_cases,
  coalesce(tn_cases, n - n_positive) as tn_cases,
  max(lightest) over () as lightest,
  max(pos_lightest) over () as pos_lightest,
  max(neg_lightest) over () as neg_lightest
)
from stacked
