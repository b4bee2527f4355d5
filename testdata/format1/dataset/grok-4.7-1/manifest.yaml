run_id: grok-4.7-1
model: x-ai/grok-4.7
t_max_days: 3
