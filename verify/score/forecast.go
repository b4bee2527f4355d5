package score

import (
	"bytes"
	"errors"
	"math/big"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify/internal/sheet"
)

// A forecast is the drill results. Rows with the same model and category add up.
type forecast map[drill]tally

// A drill with no category stands for all of a model's.
type drill struct{ model, category string }

type tally struct{ passed, tries int64 }

func (t tally) rate() *big.Rat { return big.NewRat(t.passed, t.tries) }

func (f forecast) of(model, category string) tally {
	return f[drill{sheet.Keyword(model), sheet.Keyword(category)}]
}

// readForecast returns nil if the manifest has none.
func readForecast(m *prereg.Manifest) (forecast, error) {
	if m.Forecast == nil {
		return nil, nil
	}
	file := m.Forecast.Drills
	content, ok := m.Attachment(file)
	if !ok {
		return nil, m.ErrorAt("forecast.drills", "the forecast %s could not be read", file)
	}
	table, err := sheet.Read(file, bytes.NewReader(content), sheet.Columns{
		Required: []string{"model", "category", "passed", "tries"}, Numeric: []string{"passed", "tries"},
	})
	if err != nil {
		return nil, err
	}
	const mostTries = 1e9
	f := forecast{}
	for row := range table.Rows() {
		model, category := sheet.Keyword(row.Name("model")), sheet.Keyword(row.Name("category"))
		passed, tries := row.Count("passed"), row.Count("tries")
		if passed > tries {
			row.Fail("passed", "is more than the tries")
		} else if tries > mostTries {
			row.Fail("tries", "is more than the limit of a billion")
		}
		for _, key := range []drill{{model, category}, {model, ""}} {
			f[key] = tally{f[key].passed + passed, f[key].tries + tries}
		}
	}
	if err := table.Err(); err != nil {
		return nil, err
	}
	var faults []error
	for _, member := range m.Cohort {
		if f.of(member.Model, "").tries == 0 {
			faults = append(faults, prereg.Errorf(file, 0, "has no tries for %s, which is in the cohort", member.Model).WithHint("spell each model as the manifest does"))
		}
	}
	return f, errors.Join(faults...)
}
