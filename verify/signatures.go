package verify

import (
	"errors"

	"github.com/stele-tools/stele/prereg"
)

// checkSignatures asks whether the frozen manifest's key signed every entry.
func checkSignatures(a *audit, f *findings) string {
	noKey := a.frozen == nil
	for _, e := range a.record.Entries {
		if errors.Is(e.SignatureErr, prereg.ErrNoKey) {
			noKey = true
		} else if e.SignatureErr != nil {
			if finding := f.fault(prereg.FileError(e.Path(prereg.SignatureFile), e.SignatureErr)); finding.cause == "" {
				finding.Entry, finding.cause = e.Name(), "signature"
			}
		}
	}
	if noKey {
		f.unknown("", "%v; see the record check", prereg.ErrNoKey)
	}
	return "each entry is signed by the manifest's key"
}
