run_id: gemini-4-argon-2
model: google/gemini-4-argon
t_max_days: 3
