-- Each cluster's influence on the reference, which is a weighted mean of some figures.
select *, sum($weight * whole_pull) over () as reference_pull
from pulls
