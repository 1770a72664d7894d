-- The cases that were given another class than their own. `score` becomes that class's score.
select
  * replace ($score as score),
  guess as kind,
  case when $has_scores then signed($score, $lower) end as shown_score
from classes
where score is not null and not y
