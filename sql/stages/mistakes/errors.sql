-- The cases that were called wrongly, in the column `kind`. `score` becomes how sure the model was.

-- A budget flags the cases that tie at its cut in part, so each of those is in part an error.
select
  * replace (case when y then -score else score end as score),
  case when y then 'miss' else 'false_alarm' end as kind,
  case when $has_scores and not is_unscored then signed(score, $lower) end as shown_score
from flag_shares
where score is not null and case when y then flag < 1 else flag > 0 end
