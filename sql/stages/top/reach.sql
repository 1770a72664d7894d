-- How far a segment's flags displace its own cases, when it shares a budget with other segments.

-- `discordant` is the weight of its cases that two models flag differently. Let f be its share of all
-- those. Its flags displace its own cases at the rate f, and the other segments' flags do too. That
-- gives the same variance as its own alone would at the rate 1 - sqrt(1 - f).
select *, coalesce(1 - sqrt(abs(1 - discordant / sum(discordant) over ())), 0) as reach
from segments
