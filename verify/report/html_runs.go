package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stele-tools/stele/verify/season"
)

// RunsTable says how each run went, and which baselines it reaches.
func (p page) RunsTable() *table {
	header := []string{"run", "model", "scored"}
	if hasSessions(p.Result) {
		header = append(header, "stopped by", "downtime", "sessions", "left out")
	}
	reaches := make([]map[string]string, len(p.Baselines))
	for i, b := range p.Baselines {
		header, reaches[i] = append(header, b.Metric, "reaches"), map[string]string{}
		for _, run := range b.Runs {
			reaches[i][run.Name] = cmp.Or(run.Reaches, "none")
		}
	}
	var rows [][]string
	for _, run := range p.Runs {
		row := []string{run.Name, run.Model, "no"}
		if run.Scored {
			row[2] = "yes"
		}
		if hasSessions(p.Result) {
			row = append(row, cmp.Or(string(run.StoppedBy), "-"), downtime(run), strconv.Itoa(run.Sessions), strconv.Itoa(len(run.SessionsLeftOut)))
		}
		for i, b := range p.Baselines {
			row = append(row, short(run.Metrics[b.Metric]), cmp.Or(reaches[i][run.Name], "-"))
		}
		rows = append(rows, row)
	}
	return newTable(header, rows)
}

// Caveats lists what is left out of each run, unconfirmed or missing.
func (p page) Caveats() *table {
	var rows [][]string
	for _, run := range p.Runs {
		add := func(format string, args ...any) {
			rows = append(rows, []string{run.Name, fmt.Sprintf(format, args...)})
		}
		if !run.Scored {
			add("It is not scored: %s.", run.LeftOut)
		}
		if run.QuestsUnconfirmed {
			add("Its quests come from telemetry, and are not confirmed on chain.")
		}
		for _, s := range run.SessionsLeftOut {
			add("Session %d is left out of the call metrics: %s.", s.Session, s.Reason)
		}
		var reasons []string
		missing := map[string][]string{}
		for _, m := range p.Metrics {
			if reason := run.Missing[m.Name]; reason != "" {
				if missing[reason] = append(missing[reason], m.Name); len(missing[reason]) == 1 {
					reasons = append(reasons, reason)
				}
			}
		}
		for _, reason := range reasons {
			add("It has no %s: %s.", strings.Join(missing[reason], ", "), reason)
		}
	}
	return newTable([]string{"run", "what to know"}, rows)
}

// Uncounted totals the ledger rows that did not count.
func (p page) Uncounted() *table {
	var rows [][]string
	for _, run := range p.Runs {
		for _, u := range run.Uncounted {
			rows = append(rows, []string{run.Name, u.Reason, u.Kind, u.Amount.String(), u.Currency, joinNumbers(u.Lines)})
		}
	}
	return newTable([]string{"run", "why", "kind", "total", "currency", "lines"}, rows)
}

// FinalValues gives every metric of every run, in tables narrow enough to print.
func (p page) FinalValues() []*table {
	const columns = 6
	var tables []*table
	for metrics := range slices.Chunk(p.Metrics, columns) {
		header, rows := []string{"run"}, make([][]string, len(p.Runs))
		for _, m := range metrics {
			header = append(header, m.Name)
		}
		for i, run := range p.Runs {
			rows[i] = finalValues(run, header[1:])
		}
		tables = append(tables, newTable(header, rows))
	}
	return tables
}

func finalValues(run *season.Measured, metrics []string) []string {
	row := []string{run.Name}
	for _, metric := range metrics {
		row = append(row, short(run.Metrics[metric]))
	}
	return row
}
