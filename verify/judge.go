package verify

import (
	"context"
	"io"
	"slices"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify/season"
)

// Judge gives a prereg.Project the verifier's own view of manifests and data,
// so that nothing is frozen or sealed that could not be checked.
type Judge struct{}

// Scorable implements prereg.Judge.
func (Judge) Scorable(m *prereg.Manifest) error {
	_, err := compile(m)
	return err
}

// Inspect implements prereg.Judge.
func (Judge) Inspect(m *prereg.Manifest, path string, content io.Reader) error {
	return season.Inspect(m, path, content)
}

// Review implements prereg.Judge. Whether a ledger's date needs its time of day depends on launch, and on the run's end.
func (Judge) Review(ctx context.Context, r *prereg.Record, data *prereg.Listing, paths []string) error {
	m := r.Frozen()
	ledgers := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !season.IsLedger(m, path) })
	if len(ledgers) == 0 {
		return nil
	}
	needed := slices.DeleteFunc(data.Paths(), func(path string) bool { return !season.BearsOnMoney(path) })
	s, err := season.Read(ctx, &plainSource{listing: data, paths: needed}, m)
	if err != nil {
		return err
	}
	var faults []*prereg.Error
	for _, run := range s.Measure(m, replacedIn(r)).Runs {
		faults = append(faults, run.Faults...)
	}
	return prereg.Join(slices.DeleteFunc(faults, func(fault *prereg.Error) bool { return !slices.Contains(ledgers, fault.File) }))
}

// Replaceable implements prereg.Judge.
func (Judge) Replaceable(m *prereg.Manifest, path string) bool { return season.IsLedger(m, path) }

// Warnings lists what a scorable manifest allows but its author is unlikely to want.
func Warnings(m *prereg.Manifest) []*prereg.Error {
	rules, err := compile(m)
	if err != nil {
		return nil
	}
	warnings := rules.Warnings()
	for _, h := range rules.Undecided("") {
		for _, metric := range h.Working.Metrics {
			if needs := season.Unsealed(m, metric); needs != "" {
				warnings = append(warnings, m.ErrorAt("data", "%s will be undecided: %s needs %s, which no data pattern takes", h.ID, metric, needs))
				break
			}
		}
	}
	if len(m.Hypotheses) == 0 {
		warnings = append(warnings, m.ErrorAt("hypotheses", "there is no hypothesis, so no outcome is registered"))
	}
	if m.Data.Layout == prereg.LayoutKamiBench && m.Data.MaxLag.Duration == 0 {
		warnings = append(warnings, m.ErrorAt("data", "with no data.max_lag, data that is sealed only at the end still passes"))
	}
	return warnings
}
