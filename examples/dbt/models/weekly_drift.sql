{{ sqleval.drift(ref('predictions'), columns=['risk', 'region'], over=sqleval.every('day', 'week'), edges=4) }}
