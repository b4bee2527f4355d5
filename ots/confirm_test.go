package ots

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const regtestBits = 0x207fffff

var notYet = answer(http.StatusNotFound, "Pending confirmation in Bitcoin blockchain")

func TestConfirmedReceiptNeedsNoCalendar(t *testing.T) {
	w := newWorld(alice)
	r := parse(t, marshal(t, w.confirmed(t)))
	w.requests = nil
	got := w.client.Confirm(t.Context(), r)
	expect(t, got, Confirmed)
	if got.Upgraded || len(w.requests) != 2 || w.requestsTo(esplora) != 2 {
		t.Errorf("got %+v after %v", got, w.requests)
	}
}

func TestLowestBlockWinsWhateverItsTime(t *testing.T) {
	w := newWorld(bob)
	r := w.stamp(t, New(fileHash))
	w.Mine()
	w.now, w.client.Calendars = start.Add(-time.Hour), []string{alice, bob, "https://never.test"}
	w.stamp(t, r)
	w.Mine()
	w.faults["https://never.test"] = notYet
	got := w.client.Confirm(t.Context(), r)
	expect(t, got, Confirmed)
	if got.Block.Height != firstHeight || !got.Block.Time.Equal(start) || len(r.root.attestationsOf(KindBitcoin)) != 3 {
		t.Errorf("got %+v with %v", got, r.Attestations())
	}
}

func TestUpgradeSurvivesAFaultyCalendar(t *testing.T) {
	forEach(t, with(calendarFaults, map[string]fault{
		"wrong root": {answer(http.StatusOK, "\x08"+bitcoin(firstHeight)), "does not lead to the root"},
		"not a root": {answer(http.StatusOK, bitcoin(5)), "root of 44 bytes"},
	}), func(t *testing.T, f fault) {
		w := newWorld(alice, bob)
		r := w.stamp(t, New(fileHash))
		before := marshal(t, r)
		w.Mine()
		w.faults[bob], w.faults[alice] = f.handler, notYet
		got := w.client.Confirm(t.Context(), r)
		expect(t, got, Pending, f.problem)
		expectBytes(t, r, before)
		if got.Upgraded || w.requestsTo("https://elsewhere") > 0 {
			t.Fatalf("got %+v after %v", got, w.requests)
		}

		delete(w.faults, alice)
		expect(t, w.client.Confirm(t.Context(), r), Confirmed, f.problem)
	})
}

func TestReplyWithOneFalsePathIsRefusedWhole(t *testing.T) {
	w := newWorld(alice)
	w.serveHeader("7", mine(fileHash[:], regtestBits, true))
	w.faults[alice] = answer(http.StatusOK, fork(bitcoin(7), "\x08"+bitcoin(7)))
	r := parse(t, file(pending(alice)))
	expect(t, w.client.Confirm(t.Context(), r), Pending, "does not lead to the root")
	expectBytes(t, r, file(pending(alice)))
}

func TestEsploraFaultsLeaveAReceiptUnchecked(t *testing.T) {
	faults := with(serverFaults, map[string]fault{
		"404":       {answer(http.StatusNotFound, "Block not found"), "HTTP 404"},
		"HTML":      {answer(http.StatusOK, "<html>Sign in</html>"), "bytes in hex"},
		"cut short": {answer(http.StatusOK, "00ff"), "bytes in hex"},
	})
	for _, path := range []string{"/block-height/", "/block/"} {
		forEach(t, faults, func(t *testing.T, f fault) {
			w := newWorld(alice)
			r := w.stamp(t, New(fileHash))
			w.Mine()
			w.faults[esplora+path] = f.handler
			got := w.client.Confirm(t.Context(), r)
			expect(t, got, Unchecked, f.problem)
			if !got.Upgraded || !r.Complete() || got.Block != (Block{}) || w.requestsTo("https://elsewhere") > 0 {
				t.Fatalf("got %+v after %v", got, w.requests)
			}
			if again := w.client.Confirm(t.Context(), r); again.Upgraded {
				t.Error("the same reply was an upgrade twice")
			}
			clear(w.faults)
			expect(t, w.client.Confirm(t.Context(), r), Confirmed)
		})
	}
}

func TestUnsoundHeaderNeitherConfirmsNorContradicts(t *testing.T) {
	for _, root := range [][]byte{fileHash[:], nil} {
		for _, c := range []struct {
			header  header
			network Network
			problem string
		}{
			{mine(root, regtestBits, false), Regtest, "misses its target"},
			{mine(root, 0x1d00ffff, true), Mainnet, "misses its target"},
			{mine(root, 0x20ffffff, true), Regtest, "negative"},
			{mine(root, 0x1d010000, true), Mainnet, "easier than mainnet"},
			{mine(root, regtestBits, true), "", "easier than mainnet"},
			{mine(root, regtestBits, true), "misspelt", "easier than mainnet"},
		} {
			w := newWorld()
			w.client.Network = c.network
			w.serveHeader("7", c.header)
			expect(t, w.client.Confirm(t.Context(), parse(t, file(bitcoin(7)))), Unchecked, c.problem)
		}

		w, h := newWorld(), mine(root, regtestBits, true)
		w.faults[esplora+"/block-height/"] = answer(http.StatusOK, strings.Repeat("00", 32))
		w.faults[esplora+"/block/"] = answer(http.StatusOK, hex.EncodeToString(h[:]))
		expect(t, w.client.Confirm(t.Context(), parse(t, file(bitcoin(7)))), Unchecked, "does not have the block's hash")
	}
}

func TestStates(t *testing.T) {
	// Blocks 2 and 4 hold the file's hash as their root, 1 and 3 do not, and 0 and 5 are unknown.
	for name, c := range map[string]struct {
		node     string
		state    State
		height   uint64
		problems []string
	}{
		"no Bitcoin":          {unknown("x"), Pending, 0, nil},
		"match":               {bitcoin(2), Confirmed, 2, nil},
		"reversed root":       {"\xf2" + bitcoin(2), Contradicted, 2, nil},
		"root with a tail":    {"\xf0\x01x" + bitcoin(2), Contradicted, 2, nil},
		"lowest match":        {fork(bitcoin(4), "\xf2\xf2"+bitcoin(2)), Confirmed, 2, nil},
		"match after wrong":   {fork(bitcoin(1), bitcoin(2)), Confirmed, 2, nil},
		"match after unknown": {fork(bitcoin(0), bitcoin(2)), Confirmed, 2, []string{"block 0"}},
		"match in same block": {fork("\x08"+bitcoin(2), "\xf2\xf2"+bitcoin(2)), Confirmed, 2, nil},
		"all wrong":           {fork(bitcoin(3), bitcoin(1)), Contradicted, 1, nil},
		"wrong and unknown":   {fork(bitcoin(1), bitcoin(5)), Unchecked, 0, []string{"block 5"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			for height, root := range map[string][]byte{"1": nil, "2": fileHash[:], "3": nil, "4": fileHash[:]} {
				w.serveHeader(height, mine(root, regtestBits, true))
			}
			got := w.client.Confirm(t.Context(), parse(t, file(c.node)))
			expect(t, got, c.state, c.problems...)
			if got.Block.Height != c.height {
				t.Errorf("the block is %d, want %d", got.Block.Height, c.height)
			}
		})
	}
}

func TestAFalseAttestationDoesNotStopAnUpgrade(t *testing.T) {
	w := newWorld(alice)
	w.Mine()
	r := w.stamp(t, parse(t, file(bitcoin(firstHeight))))
	expect(t, w.client.Confirm(t.Context(), r), Contradicted)
	w.Mine()
	expect(t, w.client.Confirm(t.Context(), r), Confirmed)
}

func TestAllowList(t *testing.T) {
	for uri, asked := range map[string]string{
		"https://alice.btc.calendar.opentimestamps.org": "https://alice.btc.calendar.opentimestamps.org",
		"https://finney.calendar.eternitywall.com/":     "https://finney.calendar.eternitywall.com",
		"https://BTC.calendar.catallaxy.com":            "https://btc.calendar.catallaxy.com",
		"http://mine.test:8080/ots":                     "http://user:secret@mine.test:8080/ots",

		"http://a.calendar.opentimestamps.org":             "",
		"https://a.calendar.opentimestamps.org:443":        "",
		"https://a.calendar.opentimestamps.org/path":       "",
		"https://a.calendar.opentimestamps.org.other.test": "",
		"https://other.test/a.calendar.opentimestamps.org": "",
		"https://acalendar.opentimestamps.org":             "",
		"https://calendar.opentimestamps.org":              "",
		"a.calendar.opentimestamps.org":                    "",
		"http://mine.test/ots":                             "",
		"https://mine.test:8080/ots":                       "",
		"http://mine.test:8080/ots/../admin":               "",
		"":                                                 "",
	} {
		w := newWorld("http://user:secret@mine.test:8080/ots/")
		got := w.client.Confirm(t.Context(), parse(t, file(pending(uri))))
		if asked != "" {
			expect(t, got, Pending)
			if len(w.requests) != 1 || w.requests[0] != fmt.Sprintf("%s/timestamp/%x", asked, fileHash) {
				t.Errorf("%q led to %v", uri, w.requests)
			}
			continue
		}
		expect(t, got, Pending, uri+": not asked")
		if len(w.requests) > 0 || !errors.Is(got.Problems[0], ErrNotAllowed) {
			t.Errorf("%q led to %v and %v", uri, w.requests, got.Problems)
		}
	}
}

func TestAHangingServerCostsOneRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(alice)
		r := w.stamp(t, parse(t, file(fork(bitcoin(1), bitcoin(2), bitcoin(3)))))
		w.Mine()
		w.client.Esplora = ""
		w.faults["https://blockstream.info/api/"] = hang
		w.faults["https://mempool.space/api/"] = func(out http.ResponseWriter, request *http.Request) {
			request = request.Clone(request.Context())
			request.URL.Path = strings.Replace(request.URL.Path, "/api", "/esplora", 1)
			w.ServeHTTP(out, request)
		}
		got := w.client.Confirm(t.Context(), r)
		expect(t, got, Confirmed, "in time", "block 1", "block 2", "block 3")
		if got.Block.Server != "https://mempool.space" || w.requestsTo("https://blockstream.info") != 1 {
			t.Errorf("got %+v after %v", got, w.requests)
		}
	})
}

func TestSecretsInAnEsploraURLAreSentButNotShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(alice)
		r := w.confirmed(t)
		w.client.Esplora = "https://secret:secret@explorer.test/esplora?key=secret"
		got := w.client.Confirm(t.Context(), r)
		if got.Block.Server != "https://explorer.test" || w.requestsTo("https://secret:secret@explorer.test/esplora/block-height/90000000?key=secret") != 1 {
			t.Errorf("got %+v after %v", got, w.requests)
		}
		w.faults["https://secret"] = hang
		got = w.client.Confirm(t.Context(), r)
		expect(t, got, Unchecked, "https://explorer.test: block")
		if strings.Contains(got.Problems[0].Error(), "secret") {
			t.Error(got.Problems[0])
		}
	})
}

func TestManyHeightsCostFewRequestsAndAccuseNobody(t *testing.T) {
	w := newWorld(alice)
	for range 100 {
		w.Mine()
	}
	r := parse(t, file(fork(times(100, func(i int) string { return bitcoin(firstHeight + uint64(i)) })...)))
	expect(t, w.client.Confirm(t.Context(), r), Unchecked, "too many blocks")
	if len(w.requests) != 2*maxHeights {
		t.Errorf("there were %d requests", len(w.requests))
	}
	w.stamp(t, r)
	w.Mine()
	expect(t, w.client.Confirm(t.Context(), r), Confirmed, "too many blocks")
}

func TestManyPendingAttestationsCostFewRequests(t *testing.T) {
	w := newWorld(alice)
	r := parse(t, file(fork(times(500, func(i int) string {
		return "\xf1" + sized(string(binary.BigEndian.AppendUint32(nil, uint32(start.Unix())-1-uint32(i)))) + pending(alice)
	})...)))
	w.stamp(t, r)
	w.Mine()
	expect(t, w.client.Confirm(t.Context(), r), Confirmed, "only the newest")
	if got := w.requestsTo(alice + "/timestamp/"); got != maxUpgrades {
		t.Errorf("there were %d requests", got)
	}
}

func TestManyURIsMakeFewProblems(t *testing.T) {
	r := parse(t, file(fork(times(500, func(i int) string { return pending(fmt.Sprintf("https://%d.test", i)) })...)))
	got := newWorld().client.Confirm(t.Context(), r).Problems
	if len(got) != maxProblems+1 || !strings.Contains(got[maxProblems].Error(), "left out") {
		t.Errorf("got %v", got)
	}
}

func TestOneClientServesManyReceiptsAtOnce(t *testing.T) {
	w := newWorld(alice, bob)
	var all sync.WaitGroup
	for i := range byte(8) {
		all.Go(func() {
			r := New([32]byte{i})
			_, _, err := w.client.Stamp(t.Context(), r)
			w.Mine()
			if got := w.client.Confirm(t.Context(), r); err != nil || got.State != Confirmed {
				t.Error(err, got)
			}
		})
	}
	all.Wait()
}
