package verify

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify/season"
)

// ScoreOptions say where the rules come from.
type ScoreOptions struct {
	// Manifest scores every file that its patterns select, and any record is ignored.
	// If it is nil, the record's frozen manifest scores the sealed files.
	Manifest  *prereg.Manifest
	RecordDir string
	Progress  prereg.Progress
}

// Score scores a dataset and checks nothing, so its verdict is Unverified.
// If a data file is malformed it returns both the faults and what could be scored in spite of them.
func Score(ctx context.Context, dir string, options ScoreOptions) (*Result, error) {
	record, m := &prereg.Record{}, options.Manifest
	if m == nil {
		var err error
		if record, err = readRecord(dir, options.RecordDir); errors.Is(err, prereg.ErrNoRecord) {
			return nil, prereg.Errorf(dir, 0, "%w to take the rules from", prereg.ErrNoRecord).WithHint("name a manifest with --manifest FILE")
		} else if err != nil {
			return nil, err
		}
		if len(record.Faults) > 0 {
			return nil, errors.Join(record.Faults[0], prereg.Errorf("", 0, "the record is damaged").WithHint("`stele verify` lists all that is wrong; --manifest FILE scores without the record"))
		}
		m = record.Frozen()
	}
	rules, err := compile(m)
	if err != nil {
		return nil, err
	}
	listing, err := m.Data.List(dir)
	if err != nil {
		return nil, err
	}
	source := &plainSource{listing: listing, paths: listing.Paths(), progress: options.Progress}
	if seals := record.Seals(); options.Manifest == nil {
		source.paths = slices.DeleteFunc(source.paths, func(path string) bool { return len(seals[path]) == 0 })
	}
	s, err := season.Read(ctx, source, m)
	if err != nil {
		return nil, err
	}
	if len(s.Runs)+len(s.Faults)+len(source.faults) == 0 {
		return nil, prereg.Errorf(dir, 0, "holds no run that the manifest's data patterns select").WithHint("name the folder that has %s", season.Landmark(m.Data))
	}
	measured := s.Measure(m, replacedIn(record))
	result := &Result{Verdict: Unverified, Summary: "scores only: nothing was checked", ManifestSHA256: m.Hash(), Scores: scoreSeason(record, m, rules, s, measured)}

	faults := slices.Concat(listing.Blocked, source.faults, s.Faults)
	for _, run := range measured.Runs {
		faults = slices.Concat(faults, run.Data.Faults, run.Faults)
	}
	return result, prereg.Join(faults)
}

// A plainSource gives the files as they are.
type plainSource struct {
	listing  *prereg.Listing
	paths    []string
	progress prereg.Progress

	mu     sync.Mutex
	done   int64
	faults []*prereg.Error
}

func (s *plainSource) Paths() []string { return s.paths }

func (s *plainSource) Cuts(string) []int64 { return nil }

func (s *plainSource) Read(path string, parse func(io.Reader) error) error {
	file, err := s.listing.Open(path)
	s.mu.Lock()
	if s.done++; err != nil {
		s.faults = append(s.faults, prereg.FileError(path, err))
	}
	s.progress.Report("reading", s.done, int64(len(s.paths)))
	s.mu.Unlock()
	if err != nil {
		return errors.Join(season.ErrUnavailable, err)
	}
	defer file.Close()
	return parse(file)
}
