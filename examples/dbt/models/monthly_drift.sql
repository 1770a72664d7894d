-- Drift needs no labels, so it covers the latest scores too.
{{ sqleval.drift(ref('paired'), columns=['champion', 'plan'], over=sqleval.every('scored_at', 'month'), edges=4) }}
