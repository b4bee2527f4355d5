// Package season turns published data into the metrics of each run. It is the
// only package that knows the layouts.
//
// In the KamiBench layout a run is a top-level folder:
//
//	RUN/telemetry.jsonl                 every event, with its time
//	RUN/transcripts/session-NNNN.jsonl  the arguments and results of calls
//	RUN/manifest.yaml or config.yaml    the run's configuration
//	RUN/oracle/kami_action_*.csv        the game's actions, from the chain
//	RUN/oracle/raw_tx_*.csv             its transactions
//	RUN/ledger.csv                      money
//
// In the table layout one CSV or JSON Lines file has a row for each run.
//
// [Read] streams each file once and keeps a digest of it that no rule has
// touched. [Season.Measure] then applies a manifest's rules, as often as needed.
package season

import (
	"context"
	"errors"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stele-tools/stele/anchor"
	"github.com/stele-tools/stele/prereg"
)

// GameChain is the chain that the extracts come from.
const GameChain = anchor.Yominet

// A Source supplies the data files. Its methods are called from several goroutines.
type Source interface {
	// Paths returns every file, sorted.
	Paths() []string
	// Read passes a file's content to read and returns read's error, unless the
	// file turns out not to be the data: then the error wraps ErrUnavailable.
	Read(path string, read func(io.Reader) error) error
	// Cuts returns the lengths, ascending, at which a file was sealed.
	Cuts(path string) []int64
}

// ErrUnavailable marks a file that is absent, unreadable or not the sealed
// one. Nothing is scored from it, and nothing is held against its run.
var ErrUnavailable = errors.New("is not available")

// An Instant is microseconds since 1970 UTC: as fine as telemetry, and small
// enough to keep one for every call of a season.
type Instant int64

// At converts a time.
func At(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time converts an Instant.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// Add returns the instant d later.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d.Microseconds()) }

// Sub returns the time since an earlier instant.
func (i Instant) Sub(earlier Instant) time.Duration { return i.Time().Sub(earlier.Time()) }

func (i Instant) String() string { return i.Time().Format(time.RFC3339) }

// A Mark is a line of a file, and the time that it gives.
type Mark struct {
	At   Instant
	Line int
}

// IsZero reports whether there is no such line.
func (m Mark) IsZero() bool { return m.Line == 0 }

// A Season is all the runs in a dataset.
type Season struct {
	Runs   []*Run          // by name
	Faults []*prereg.Error // what is malformed in the table; each Run has its own
	// Unlisted are the files without which nobody can say what runs there are.
	Unlisted []string
}

// Read reads every file that the manifest's layout gives a meaning, in parallel.
func Read(ctx context.Context, source Source, m *prereg.Manifest) (*Season, error) {
	if m.Data.Layout == prereg.LayoutTable {
		return readTable(source, m.Data), ctx.Err()
	}
	r := &reader{ctx: ctx, source: source, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	s, files := &Season{}, map[string][]string{}
	for _, file := range source.Paths() {
		name, _, _ := strings.Cut(file, "/")
		if files[name] = append(files[name], file); roleOf(file) == telemetryFile {
			s.Runs = append(s.Runs, &Run{Name: name, Telemetry: file})
		}
	}
	slices.SortFunc(s.Runs, func(a, b *Run) int { return strings.Compare(a.Name, b.Name) })
	inParallel(len(s.Runs), func(i int) { r.readRun(s.Runs[i], files[s.Runs[i].Name], m.Data) })
	for _, run := range s.Runs {
		if run.lacks(telemetryFile) {
			s.Unlisted = append(s.Unlisted, run.Telemetry)
		}
	}
	return s, ctx.Err()
}

// inParallel calls do for 0 to n-1, on as many goroutines as there are processors.
func inParallel(n int, do func(i int)) {
	next := make(chan int, n)
	for i := range n {
		next <- i
	}
	close(next)
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := range next {
				do(i)
			}
		})
	}
	workers.Wait()
}

// A reader keeps the number of files open at once, and so the memory, to one a processor.
type reader struct {
	ctx    context.Context
	source Source
	slots  chan struct{}
}

func (r *reader) read(file string, parse func(io.Reader) error) error {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	if err := r.ctx.Err(); err != nil {
		return errors.Join(ErrUnavailable, err)
	}
	return r.source.Read(file, parse)
}

// A role is what a file means in the KamiBench layout.
type role int

const (
	otherFile role = iota
	telemetryFile
	transcriptFile
	configFile
	actionsFile
	transactionsFile
	ledgerFile
)

var rolePatterns = [...]prereg.Pattern{
	telemetryFile: "*/telemetry.jsonl", transcriptFile: "*/transcripts/session-*.jsonl", configFile: "*/{manifest,config}.yaml",
	actionsFile: "*/oracle/kami_action_*.csv", transactionsFile: "*/oracle/raw_tx_*.csv", ledgerFile: "*/ledger.csv",
}

// PublishedFiles returns the patterns of the files that have a meaning in a KamiBench dataset.
func PublishedFiles() prereg.Data {
	return prereg.Data{Layout: prereg.LayoutKamiBench, AtClose: rolePatterns[telemetryFile:]}
}

func roleOf(file string) role {
	return role(max(0, slices.IndexFunc(rolePatterns[:], func(p prereg.Pattern) bool { return p.Matches(file) })))
}

// names reports whether the data patterns would take a run's file with this role.
func names(data prereg.Data, run string, r role) bool {
	usual := map[role]string{
		telemetryFile: "telemetry.jsonl", transcriptFile: transcriptName(1),
		actionsFile: "oracle/kami_action_operator_terminal.csv", ledgerFile: "ledger.csv",
	}
	return data.Matches(path.Join(run, usual[r]))
}
