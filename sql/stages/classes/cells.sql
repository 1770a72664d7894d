-- The weight in each occupied cell of the confusion matrix, and how its classes are written.
select
  label,
  guess,
  sum(weight) as amount,
  sum(square) as amount_square,
  min(label_spelled) as label_first,
  max(label_spelled) as label_last,
  min(guess_spelled) as guess_first,
  max(guess_spelled) as guess_last
from classes
where score is not null
group by label, guess
