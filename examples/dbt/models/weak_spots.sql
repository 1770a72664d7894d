{{ sqleval.contrast(ref('labeled'), label='churned', score='champion', across='plan', metrics='roc_auc') }}
