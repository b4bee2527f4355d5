run_id: gemini-3.6-flash-1
model: google/gemini-3.6-flash
t_max_days: 3
