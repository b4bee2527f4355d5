package verify

import (
	"io"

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
