-- A case's influence on a mean over the classes, through one of them. In a weighted mean, a case
-- also adds to its own class's share.

-- class_shares.sql gives the columns of that class.
select
  * replace (
    coalesce(class_share * influence + case when y and $weighted then class_gain else 0 end, 0) as influence
  )
from with_classes
