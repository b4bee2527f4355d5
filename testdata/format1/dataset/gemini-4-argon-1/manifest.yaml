run_id: gemini-4-argon-1
model: google/gemini-4-argon
t_max_days: 3
