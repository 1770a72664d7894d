-- A case's confusion matrix over its tags. It holds `label` of them, and `guess` are flagged.
select
  *,
  guess - tp as fp,
  label - tp as fn,
  $tags - label - guess + tp as tn
from hits
