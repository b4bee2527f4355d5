run_id: claude-haiku-5.5-1
model: anthropic/claude-haiku-5.5
t_max_days: 3
