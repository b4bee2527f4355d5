package verify

import (
	"slices"

	"github.com/stele-tools/stele/anchor"
	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify/season"
)

// A node that prunes always has old blocks that it cannot show, so anchor.json
// could put a transaction that was never mined in one of them. But a block is
// no younger than the first one above it that the node does show, and no
// transaction is older than the data that its entry seals.

// findHorizon asks for the node's oldest block above those that the record says are pruned.
func (a *audit) findHorizon() {
	var pruned []uint64
	for _, t := range slices.Concat(a.chain.attempts...) {
		if t.Inclusion == anchor.Pruned {
			pruned = append(pruned, t.saved().Block)
		}
	}
	if len(pruned) > 0 {
		a.chain.horizon, a.chain.err = a.chain.client.Oldest(a.ctx, slices.Max(pruned))
	}
}

// newestData returns the time of the latest line of telemetry that each seal was the first to hold.
func (a *audit) newestData() map[*prereg.Entry]season.Instant {
	newest := map[*prereg.Entry]season.Instant{}
	if a.season == nil {
		return newest
	}
	for _, run := range a.season.Runs {
		if len(run.Spans) == 0 || len(a.brokenSeals(run.Telemetry)) > 0 {
			continue
		}
		for _, span := range run.Spans {
			e := a.sealOf(run.Telemetry, span.End).Entry
			newest[e] = max(newest[e], span.Latest.At)
		}
	}
	return newest
}

// tooNewToBePruned reports that a pruned block must be older than data which its transaction commits to.
func (a *audit) tooNewToBePruned(t *attempt, data season.Instant) bool {
	return t.Inclusion == anchor.Pruned && a.chain.horizon != nil && a.chain.horizon.Time.Add(chainAllowance).Before(data.Time())
}
