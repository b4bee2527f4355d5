package season

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify/internal/jsonline"
	"github.com/stele-tools/stele/verify/internal/sheet"
	"github.com/stele-tools/stele/verify/score"
)

const maxTableRuns = 100_000

func readTable(source Source, data prereg.Data) *Season {
	s, err := &Season{}, ErrUnavailable
	if slices.Contains(source.Paths(), data.Table) {
		err = source.Read(data.Table, func(content io.Reader) (err error) {
			s.Runs, err = parseTable(data, content)
			return err
		})
	}
	if err != nil {
		s.Runs, s.Unlisted = nil, []string{data.Table}
	}
	if !errors.Is(err, ErrUnavailable) {
		s.Faults = prereg.Errors(err)
	}
	return s
}

// parseTable reads a row for each run. An empty cell is a missing metric.
func parseTable(data prereg.Data, content io.Reader) ([]*Run, error) {
	t := &tableReader{Data: data, lineOf: map[string]int{}}
	var err error
	if extension := strings.ToLower(path.Ext(data.Table)); extension == ".jsonl" || extension == ".ndjson" {
		err = t.readJSON(content)
	} else {
		err = t.readCSV(content)
	}
	slices.SortFunc(t.runs, func(a, b *Run) int { return strings.Compare(a.Name, b.Name) })
	return t.runs, errors.Join(append(t.faults, err)...)
}

type tableReader struct {
	prereg.Data
	runs   []*Run
	lineOf map[string]int
	faults []error
}

func (t *tableReader) fail(line int, format string, args ...any) {
	if len(t.faults) < maxLineFaults {
		t.faults = append(t.faults, prereg.Errorf(t.Table, line, format, args...))
	}
}

func (t *tableReader) add(line int, name, model string, metrics map[string]score.Number) {
	if first := t.lineOf[name]; first != 0 && name != "" {
		t.fail(line, "the run %.60q already has a row, on line %d", name, first)
	} else if len(t.runs) == maxTableRuns {
		t.fail(line, "there are more than the limit of %d runs", maxTableRuns)
	} else {
		t.lineOf[name] = line
		t.runs = append(t.runs, &Run{Name: name, Model: model, Telemetry: t.Table, Last: Mark{Line: line}, table: metrics})
	}
}

func (t *tableReader) readCSV(content io.Reader) error {
	table, err := sheet.Read(t.Table, content, sheet.Columns{Required: append([]string{"run", "model"}, t.Metrics...), Numeric: t.Metrics})
	if err != nil {
		return err
	}
	for row := range table.Rows() {
		metrics := map[string]score.Number{}
		for _, name := range t.Metrics {
			if row.Text(name) != "" {
				metrics[name] = score.Exact(row.Number(name).Rat())
			}
		}
		t.add(row.Line, row.Name("run"), row.Name("model"), metrics)
	}
	return table.Err()
}

func (t *tableReader) readJSON(content io.Reader) error {
	text, err := sheet.Text(t.Table, content)
	if err != nil {
		return err
	}
	return jsonline.Lines(t.Table, strings.NewReader(text+"\n"), func(line jsonline.Line) {
		cells := map[string]jsonline.Value{}
		if _, err := jsonline.Object(line.Text, func(key []byte, value jsonline.Value) { cells[sheet.Keyword(string(key))] = value }); err != nil {
			t.fail(line.Number, "the line %w", err)
			return
		}
		metrics := map[string]score.Number{}
		for _, name := range t.Metrics {
			cell := cells[sheet.Keyword(name)]
			if value, ok := exactNumber(cell.Text()); ok {
				metrics[name] = value
			} else if !cell.IsNull() {
				t.fail(line.Number, "%s: %.60q is not a finite number", name, cell.Text())
			}
		}
		name, model := norm.NFC.String(strings.TrimSpace(cells["run"].Text())), norm.NFC.String(strings.TrimSpace(cells["model"].Text()))
		if name == "" || model == "" {
			t.fail(line.Number, "the row needs a run and a model")
		}
		t.add(line.Number, name, model, metrics)
	})
}

func exactNumber(text string) (score.Number, bool) {
	const longest = 120
	if len(text) > longest {
		return score.Number{}, false
	}
	value, err := decimal.NewFromString(text)
	if err != nil || value.Exponent() > longest || value.Exponent() < -3*longest {
		return score.Number{}, false
	}
	return score.Exact(value.Rat()), true
}
