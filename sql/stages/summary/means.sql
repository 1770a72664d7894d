-- The mean across groups, on each group's row.
select *, sum(share * value) over () / sum(share) over () as mean
from shares
