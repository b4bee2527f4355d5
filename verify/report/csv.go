package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/stele-tools/stele/verify"
	"github.com/stele-tools/stele/verify/score"
)

// CSV writes a row for each run and day, and a column for each metric: its
// value at the end of that day, or nothing if it is missing. In the table
// layout each run has one row, with no day.
func CSV(w io.Writer, r *verify.Result) error {
	header := []string{"run", "model", "tier", "scored", "day"}
	for _, m := range r.Metrics {
		header = append(header, m.Name)
	}
	rows, days := [][]string{header}, 1
	if hasSessions(r) {
		days = r.Days
	}
	for _, run := range r.Runs {
		for day := range days {
			row := []string{textCell(run.Name), textCell(run.Model), textCell(run.Tier), strconv.FormatBool(run.Scored), ""}
			if hasSessions(r) {
				row[len(row)-1] = strconv.Itoa(day + 1)
			}
			for _, m := range r.Metrics {
				value := run.Metrics[m.Name]
				if daily := run.Daily[m.Name]; daily != nil {
					value = daily[day]
				}
				row = append(row, numberCell(value))
			}
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(text string) string {
	if text = Clean(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

func numberCell(n score.Number) string {
	if !n.Defined() {
		return ""
	}
	return strconv.FormatFloat(n.Float(), 'f', -1, 64)
}
