-- The first and the last way in which each column writes each class.
select side, code, min(first_spelling) as example, max(last_spelling) as last_spelling
from sides
group by side, code
