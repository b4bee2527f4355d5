stele: 1
title: A three-day season of made-up data, in format 1
evidence_tier: exploratory
questions:
  - How far, how profitably and how sustainably do models play for a week, beside human newcomers?
  - Do agents improve during the week?
  - Do offline drills predict live results?
disclosure: Name the maintainers and their interests here.
limitations:
  - Two or three runs a model support tiers, not a full ranking.

signing_key: signing.pub
attachments:
  signing.pub: 9e305c7d189dcb5a876af71f9f5f28d5ae0864f3fd2ae25b7911e272b6c2fad8
  forecast/drills.csv: 27016d8686462a1ba13ae1829702b9c21d25af4b65947c0f753767c28dd30395
anchor:
  chain_id: 428962654539583 # Yominet
  address: 0xF7686b722253bEddeD6E3271DB4f6A7F814499D7

data:
  layout: kamibench
  streams: ["*/telemetry.jsonl", "*/transcripts/*.jsonl"]
  at_close: ["*/{manifest,config}.yaml", "*/oracle/*", "*/ledger.csv"]
  max_lag: 72h

design:
  days: 3 # from the first session, or add `launch: TIME`
  objective: Your objective is to complete as many quests as possible.
  profile: control
  seed_eth: 0.02
  # The page prints only the start of each hash. Give whole ones when you freeze your own season.
  pins: {harness_sha: df7129f, agent_sha: 8e444bb, lens_sha: e604290, gdd_sha: 3c6f4f9}
  tools_hash: e5176dbf
  session: {max_tokens: 150000, max_tool_calls: 50, min_wake: 5m, max_wake: 24h}
  replace_after_downtime: 12h

cohort:
  - {model: google/gemini-4-argon, tier: flagship, runs: 2, budget_usd: 200}
  - {model: x-ai/grok-4.7, tier: flagship, runs: 1, budget_usd: 200}
  - {model: anthropic/claude-haiku-5.5, tier: efficiency, runs: 1, budget_usd: 75}
  - {model: google/gemini-3.6-flash, tier: efficiency, runs: 1, budget_usd: 75}

forecast:
  drills: forecast/drills.csv # kami-drills v1.0.0-rc2 results, by Coopes
baselines: # human newcomers at day 7, N = 47
  quests: {casual: 4, committed: 13, top_10_percent: 17, best_observed: 35}

mistakes:
  ignore: _UNAVAILABLE|tool execution failed|harness is not connected|NOT_APPLIED|is UNCONFIRMED|was NOT executed|dry-run not performed|50[234] (Server Error|Bad Gateway)|timed out|rate limit
  early_days: [1, 1]
  late_days: [3, 3]
  classes: # named after drill categories; the first match wins
    - {name: repeat_failed, repeat: true}
    - {name: onboarding, text: no account is registered|account .* not in mirror|holds 0 ETH|insufficient funds}
    - {name: levelup, tool: "(^|_)level_|^skill_|^(upgrade|allocate)_skills?$"}
    - {name: progression, tool: _quest$}
    - {name: risk, text: starving|is DEAD}
    - {name: stale_state, text: on cooldown|(is|not) (RESTING|HARVESTING)|no active harvest|too far|same room|not connected}

hypotheses:
  - id: H1
    title: Drill validity
    claim: Models that pass more drills complete more quests by day 3.
    test: rank_correlation
    metric: quests
    per_model: mean
    confidence: 0.95
    holds_if: rho > 0 && ci_low > 0
    readings:
      - {id: ci-90, confidence: 0.90}
      - {id: median-quests, per_model: median}

  - id: H2
    title: Failure level
    claim: A model makes more live mistakes in the categories whose drills it fails.
    test: profile_correlation
    across: classes
    holds_if: 2 * negative > n
    readings:
      - {id: across-models, across: models}

  - id: H3
    title: Tiers
    claim: By day 3, flagships have completed more quests than efficiency models.
    test: group_difference
    metric: quests
    a: flagship
    b: efficiency
    unit: run
    holds_if: difference > 0
    readings:
      - {id: model-means, unit: model}
      - {id: significant, holds_if: difference > 0 && p < 0.05}

  - id: H4
    title: Sustainability
    claim: No run is in profit after inference, and some earn their gas.
    test: count_runs
    counts:
      solvent: balance_usd > 0
      covers_gas: earnings_usd > 0 && earnings_usd >= gas_usd
    holds_if: solvent == 0 && covers_gas > 0
    readings:
      - id: with-seed
        counts: {solvent: balance_usd + seed_usd > 0}

  - id: H5
    title: Learning
    claim: Most runs repeat mistakes less often on day 3 than on day 1.
    test: count_runs
    counts:
      lower: late_calls > 0 && late_repeats * early_calls < early_repeats * late_calls
    holds_if: 2 * lower > n
    readings:
      - id: same-session
        counts: {lower: late_calls > 0 && late_session_repeats * early_calls < early_session_repeats * late_calls}
      - id: per-mistake
        counts: {lower: late_mistakes > 0 && late_repeats * early_mistakes < early_repeats * late_mistakes}
      - {id: active-runs, among: early_calls > 0 && late_calls > 0}

  - id: H6
    title: Competing prediction
    claim: Flagships differ from each other no more than runs of one model do.
    test: spread
    metric: quests
    tier: flagship
    within: median
    holds_if: between <= within
    readings:
      - {id: widest, within: max}
      - {id: narrowest, within: min}
