package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stele-tools/stele/merkle"
	"github.com/stele-tools/stele/prereg"
)

// checkIdentity asks whether this is the registration that was announced.
// Nothing inside a dataset can show that.
func checkIdentity(a *audit, f *findings) string {
	frozen := a.frozenHash()
	if len(a.Expect) == 0 {
		return f.skip(fmt.Sprintf("compare the manifest's hash with the one announced before launch, or pass it with --expect: %s", frozen))
	}
	var matches []string
	pinned := false // a root alone could also stand in another registration
	for _, want := range a.Expect {
		i := slices.IndexFunc(a.record.Entries, func(e *prereg.Entry) bool { return want == e.Hash || !want.IsZero() && want == e.Subject() })
		var e *prereg.Entry
		if i >= 0 {
			e = a.record.Entries[i]
		}
		switch {
		case e == nil && slices.ContainsFunc(a.record.Faults, func(e *prereg.Error) bool { return errors.Is(e, prereg.ErrUnreadable) }):
			f.unknown("", "%s is not in the part of the record that can be read", want)
		case e == nil:
			f.fail("", "%s is neither the frozen manifest's hash, which is %s, nor the hash or root of an entry", want, frozen).
				withHint("this is another registration, another history, or a copy that ends before that entry")
		case want == e.Hash:
			matches, pinned = append(matches, "the hash of "+e.Name()), true
		case e.Kind == prereg.KindFreeze:
			matches, pinned = append(matches, "the frozen manifest's hash"), true
		case e.Kind == prereg.KindAmend:
			f.fail("", "%s is the manifest of the amendment %s, but the frozen one, which decides the outcomes, is %s", want, e.Name(), frozen).
				withHint("give the hash that was announced before launch")
		default:
			matches = append(matches, "the root of "+e.Name())
		}
	}
	if len(matches) > 0 && !pinned {
		f.remark("a root vouches for data, not for rules: also compare the manifest's hash, %s", frozen)
	}
	return "as expected: " + strings.Join(matches, ", ")
}

func (a *audit) frozenHash() merkle.Hash {
	if freezes := a.record.OfKind(prereg.KindFreeze); len(freezes) > 0 {
		return freezes[0].ManifestSHA256
	}
	return merkle.Hash{}
}
