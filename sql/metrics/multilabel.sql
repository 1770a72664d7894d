-- These metrics cover all the tags at once. They read a row for each case, whose four counts are of
-- its own tags.
select

-- Share of cases whose tags are all called correctly.
-- range: 0..1, better: higher
weighted_avg((fp + fn = 0)::int::double, weight) as exact_match,

-- Share of all the calls, one for each case and tag, that are wrong.
-- range: 0..1, better: lower
weighted_avg((fp + fn) / (tp + fp + fn + tn), weight) as hamming_loss,

from case_counts
