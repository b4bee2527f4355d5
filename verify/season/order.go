package season

import (
	"time"

	"github.com/stele-tools/stele/prereg"
)

// Telemetry only grows, so a sealed line cannot be edited. But a later line
// could change what it means: end a session again, name the model afterwards,
// or date the run's end before what it had done. No honest run writes one.

// overrides records that a line changes what an earlier seal had settled.
func (t *telemetryReader) overrides(mark Mark, what string) {
	t.fault(prereg.Errorf(t.run.Telemetry, mark.Line, "the line %s, after an earlier seal had settled it", what))
}

// sealedBefore reports whether a line is in an earlier seal than the current one.
func (t *telemetryReader) sealedBefore(line int) bool { return line > 0 && line <= t.linesBeforeSpan }

func (t *telemetryReader) checkSessionOrder(s *Session, mark Mark) {
	firstWake := is(t.event.kind, "schedule_next") && s.Wake == nil
	if t.sealedBefore(s.Next.Line) || t.sealedBefore(s.End.Line) && !firstWake {
		t.overrides(mark, "adds to a session that was over")
	}
}

func (t *telemetryReader) checkModelOrder(start Start) {
	if t.run.Model == "" && start.Model != "" && len(t.run.Sessions) > 0 && t.sealedBefore(t.run.Sessions[0].Start.Line) {
		t.overrides(start.Mark, "names the model of a run that had begun without one")
	}
}

func (t *telemetryReader) checkEndOrder() {
	const clockAllowance = 5 * time.Minute
	end := t.run.end()
	for i := 1; i < len(t.run.Spans); i++ {
		// A run that resumed may have lines after its run_complete; they are not sealed before it.
		if earlier := t.run.Spans[i-1]; earlier.lastLine < end.Line && earlier.Latest.At.Sub(end.At) > clockAllowance {
			t.overrides(end, "dates the run's end before what it had already done")
			return
		}
	}
}
