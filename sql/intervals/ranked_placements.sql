-- A row's rank among all, less that in its own class, counts the other class below it.
select *, (midrank - own_midrank) / (n_ranked - own_n_ranked) as placement
from midranks
