-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
select
  *,
  score as level,
  as_probability(score) as probability,
  case when y then weight else 0 end as pos,
  case when not y then weight else 0 end as neg,
  case when y then square else 0 end as pos_square,
  case when not y then square else 0 end as neg_square,
  case when y then cases else 0 end as pos_cases,
  case when not y then cases else 0 end as neg_cases,
  case when y then cost else 0 end as pos_cost,
  case when not y then cost else 0 end as neg_cost
from observations
