package verify

import (
	"errors"

	"github.com/stele-tools/stele/prereg"
)

// A repository is the one that the user named, or why its format cannot be read.
type repository struct {
	*prereg.Repository
	unreadable error
}

func openRepository(dir string) (*repository, error) {
	if dir == "" {
		return nil, nil
	}
	repo, err := prereg.OpenRepository(dir)
	if err != nil && !errors.Is(err, prereg.ErrGitFormat) {
		return nil, err
	}
	return &repository{repo, err}, nil
}

const lostCommitHint = "a squash, a rebase or a shallow clone loses commits; the hash and its witnesses carry the proof without one"

// checkGit asks whether each named commit holds the registered bytes.
func checkGit(a *audit, f *findings) string {
	if a.repo.unreadable != nil {
		f.unknown("", "%v", a.repo.unreadable)
		return ""
	}
	compared := false
	for _, e := range a.record.Entries {
		if e.Manifest == nil {
			continue
		}
		compared = true
		for _, fault := range prereg.Errors(a.repo.Compare(e.Commit, e.ManifestPath, e.Manifest)) {
			finding := f.fault(fault)
			if finding.Entry = e.Name(); errors.Is(fault, prereg.ErrNoCommit) {
				finding.Status, finding.Hint = Unknown, lostCommitHint
			}
		}
	}
	if !compared {
		f.unknown("", "there is no sound manifest to compare")
	}
	return "each named commit holds the registered bytes"
}
