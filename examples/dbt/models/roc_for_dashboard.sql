{{ sqleval.roc_curve(ref('labeled'), label='churned', score=['champion', 'challenger'], max_points=50) }}
