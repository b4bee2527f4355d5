package report

import (
	"cmp"
	"slices"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify"
)

// Timeline is the record's entries in their own order, with a nil one where launch falls among them.
func (p page) Timeline() []*verify.Entry {
	var timeline []*verify.Entry
	for i := range p.Entries {
		timeline = append(timeline, &p.Entries[i])
	}
	if p.Launch.IsZero() {
		return timeline
	}
	launch := slices.IndexFunc(timeline, func(e *verify.Entry) bool { return !cmp.Or(e.Witnessed, e.Time).Before(p.Launch) })
	if launch < 0 {
		launch = len(timeline)
	}
	return slices.Insert(timeline, launch, nil)
}

// A version is an entry that holds a manifest.
type version struct {
	verify.Entry
	Scored    bool
	Amendment *verify.Amendment // nil for the freeze, and for a version that cannot be read
}

// Versions lists every version of the manifest.
func (p page) Versions() []version {
	var versions []version
	for _, e := range p.Entries {
		if !e.Kind.HasManifest() {
			continue
		}
		v := version{Entry: e, Scored: len(versions) == 0 && e.Kind == prereg.KindFreeze && p.Manifest != nil}
		if i := slices.IndexFunc(p.Amendments, func(a verify.Amendment) bool { return a.Entry == e.Name() }); i >= 0 {
			v.Amendment = &p.Amendments[i]
		}
		versions = append(versions, v)
	}
	return versions
}
