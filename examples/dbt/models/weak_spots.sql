{{ sqleval.contrast(ref('predictions'), label='outcome', score='risk', across='region', metrics='roc_auc') }}
