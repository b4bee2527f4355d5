package ots

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type fault struct {
	handler http.HandlerFunc
	problem string
}

// Any server may do these. Tests run them on synctest's clock, so that no
// time-out or retry is really waited for.
var serverFaults = map[string]fault{
	"502":      {answer(http.StatusBadGateway, "down"), "HTTP 502"},
	"429":      {answer(http.StatusTooManyRequests, "slow down"), "HTTP 429"},
	"hang":     {hang, "in time"},
	"redirect": {http.RedirectHandler("https://elsewhere.test/", http.StatusTemporaryRedirect).ServeHTTP, "HTTP 307"},
	"too long": {answer(http.StatusOK, fork(unknown(strings.Repeat("x", 8000)), unknown(strings.Repeat("y", 2000)), pending(bob))), "longer than 10000"},
}

func with(base, more map[string]fault) map[string]fault {
	maps.Copy(more, base)
	return more
}

var calendarFaults = with(serverFaults, map[string]fault{
	"HTML":      {answer(http.StatusOK, "<html>Sign in</html>"), "3c is unknown"},
	"empty":     {answer(http.StatusOK, ""), "cut short"},
	"cut short": {answer(http.StatusOK, pending(bob)[:15]), "cut short"},
	"left over": {answer(http.StatusOK, pending(bob)+"\n"), "left over"},
	"too deep":  {answer(http.StatusOK, strings.Repeat("\x08", 255)+pending(bob)), "more than 255"},
	"too wide":  {answer(http.StatusOK, fork(times(5, func(i int) string { return pending(bob + strings.Repeat("x", i)) })...)), "5 attestations"},
})

func forEach(t *testing.T, faults map[string]fault, test func(*testing.T, fault)) {
	for name, f := range faults {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, f) }) })
	}
}

func uris(r *Receipt) []string {
	var all []string
	for _, a := range r.root.attestationsOf(KindPending) {
		all = append(all, a.URI)
	}
	slices.Sort(all)
	return all
}

func TestStampAndConfirmOverLoopback(t *testing.T) {
	w := newWorld()
	strict := http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		isCalendar := !strings.HasPrefix(request.URL.Path, "/esplora")
		if request.UserAgent() != "stele" || (isCalendar && request.Header.Get("Accept") != "application/vnd.opentimestamps.v1") {
			t.Errorf("%s has headers %v", request.URL, request.Header)
		}
		w.ServeHTTP(out, request)
	})
	first, second := httptest.NewServer(strict), httptest.NewServer(strict)
	defer first.Close()
	defer second.Close()
	client := Client{Calendars: []string{first.URL, second.URL + "/"}, Esplora: first.URL + "/esplora/", Network: Regtest}

	r := New(fileHash)
	if answered, problems, err := client.Stamp(t.Context(), r); answered != 2 || problems != nil || err != nil {
		t.Fatal(answered, problems, err)
	}
	if !r.IsFor(fileHash) || r.Complete() || !r.LastStamped().Equal(start) {
		t.Fatalf("a new receipt has %v", r.Attestations())
	}
	expect(t, client.Confirm(t.Context(), r), Pending)

	w.now = start.Add(time.Hour)
	w.Mine()
	got := client.Confirm(t.Context(), r)
	expect(t, got, Confirmed)
	want := Block{firstHeight, got.Block.Hash, w.now, first.URL}
	if got.Block != want || len(want.Hash) != 64 || !got.Upgraded || !r.Complete() || len(uris(r)) != 2 {
		t.Errorf("got %+v with %v", got, r.Attestations())
	}
}

func TestStampRefusesAReplyThatBreaksOff(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "500")
		_, _ = io.WriteString(w, pending(alice))
	}))
	defer server.Close()
	_, problems, _ := (&Client{Calendars: []string{server.URL}}).Stamp(t.Context(), New(fileHash))
	expectProblems(t, problems, "broke off")
}

func TestStampHidesTheDigestBehindAFreshNonce(t *testing.T) {
	w := newWorld(alice)
	seen := [][]byte{fileHash[:]}
	w.faults[alice] = func(out http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if len(body) != 32 || slices.ContainsFunc(seen, func(old []byte) bool { return bytes.Equal(old, body) }) {
			t.Errorf("%x was submitted after %x", body, seen)
		}
		seen = append(seen, body)
		_, _ = io.WriteString(out, pending(alice))
	}
	for i := 1; i <= 2; i++ {
		if got := w.stamp(t, New(fileHash)).Attestations()[0].Message; !bytes.Equal(got, seen[i]) {
			t.Errorf("the receipt leads to %x, but %x was submitted", got, seen[i])
		}
	}
}

func TestCalendarsAreAskedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(alice, bob)
		var both sync.WaitGroup
		w.faults[alice] = func(out http.ResponseWriter, request *http.Request) {
			both.Done()
			both.Wait()
			w.ServeHTTP(out, request)
		}
		w.faults[bob] = w.faults[alice]
		both.Add(2)
		r := w.stamp(t, New(fileHash))
		w.Mine()
		both.Add(2)
		expect(t, w.client.Confirm(t.Context(), r), Confirmed)
	})
}

func TestStampSurvivesAFaultyCalendar(t *testing.T) {
	forEach(t, with(calendarFaults, map[string]fault{
		"404":        {answer(http.StatusNotFound, ""), "HTTP 404"},
		"no pending": {answer(http.StatusOK, unknown("x")), "no pending"},
		"a block":    {answer(http.StatusOK, fork(bitcoin(1), pending(bob))), "claims a Bitcoin block"},
	}), func(t *testing.T, f fault) {
		w := newWorld(bob, alice)
		w.faults[bob] = f.handler
		r := New(fileHash)
		answered, problems, err := w.client.Stamp(t.Context(), r)
		expectProblems(t, problems, f.problem)
		if blamed, ok := errors.AsType[*ServerError](problems[0]); !ok || blamed.Server != bob {
			t.Errorf("%v does not name %s", problems[0], bob)
		}
		if answered != 1 || err != nil || len(r.Attestations()) != 1 || w.requestsTo("https://elsewhere") > 0 {
			t.Fatal(answered, err, r.Attestations(), w.requests)
		}

		before := marshal(t, r)
		w.faults[alice] = f.handler
		if answered, problems, err := w.client.Stamp(t.Context(), r); answered != 0 || len(problems) != 2 || !errors.Is(err, ErrNoAnswer) {
			t.Fatal(answered, problems, err)
		}
		expectBytes(t, r, before)
	})
}

func TestStampEndsWithItsContext(t *testing.T) {
	w := newWorld(alice)
	w.faults[alice] = hang
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, problems, err := w.client.Stamp(ctx, New(fileHash)); err == nil || !errors.Is(problems[0], context.DeadlineExceeded) {
		t.Fatal(problems, err)
	}
}

func TestStampingAgainKeepsWhatWasThere(t *testing.T) {
	w := newWorld(alice)
	r := w.stamp(t, New(fileHash))
	w.now, w.client.Calendars = start.AddDate(0, 0, 3), []string{bob}
	w.stamp(t, r)
	if !slices.Equal(uris(r), []string{alice, bob}) || !r.LastStamped().Equal(w.now) {
		t.Errorf("got %v, last stamped %v", uris(r), r.LastStamped())
	}
}

func TestBuiltInAggregatorsNameOtherCalendars(t *testing.T) {
	const calendar = "alice.btc.calendar.opentimestamps.org"
	w := newWorld()
	w.faults["https://"] = func(out http.ResponseWriter, request *http.Request) {
		request = request.Clone(request.Context())
		request.Host = calendar
		w.ServeHTTP(out, request)
	}
	w.confirmed(t)
	for _, host := range []string{"a.pool.opentimestamps.org", "b.pool.opentimestamps.org", "a.pool.eternitywall.com", "ots.btc.catallaxy.com"} {
		if w.requestsTo("https://"+host+"/digest") != 1 || w.requestsTo("https://"+host+"/timestamp") != 0 {
			t.Errorf("%s was not asked just to stamp: %v", host, w.requests)
		}
	}
	if w.requestsTo("https://"+calendar+"/timestamp/") != 4 {
		t.Errorf("requests were %v", w.requests)
	}
}

func TestUnusableURLsAreNamedWithoutSecrets(t *testing.T) {
	w := newWorld("alice.test", "ftp://alice.test", "https://user:secret@alice.test:port", "")
	_, problems, _ := w.client.Stamp(t.Context(), New(fileHash))
	expectProblems(t, problems, "alice.test: it is not an http", "ftp://alice.test: it is not", "alice.test:port: it is not", "it is not")
	if text := errors.Join(problems...).Error(); strings.Contains(text, "secret") || len(w.requests) > 0 {
		t.Error(text, w.requests)
	}
}

func TestServerErrorIsSafeToPrint(t *testing.T) {
	text := serverError(alice, errors.New("\x1b[2J\n"+strings.Repeat("x", 5000))).Error()
	if len(text) > 300 || !strings.HasPrefix(text, alice+": ?[2J?xx") {
		t.Errorf("got %q", text)
	}
}
