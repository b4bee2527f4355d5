//go:build interop

package ots

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const shared = "../../shared/"

func sample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(shared + "data/ots/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// table returns the rows of a sample table, which must have the given columns.
func table(t *testing.T, name, columns string) [][]string {
	t.Helper()
	var rows [][]string
	for line := range strings.Lines(string(sample(t, name))) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	if len(rows) < 2 || strings.Join(rows[0], " ") != columns {
		t.Fatalf("%s has no rows, or other columns", name)
	}
	return rows[1:]
}

func expectedRows(t *testing.T) [][]string {
	return table(t, "EXPECTED.tsv", "file origin stamped_file parses hash_op digest rewritten attestations note")
}

func headerRows(t *testing.T) [][]string {
	return table(t, "headers.tsv", "height block_hash merkle_root time utc evidence header")
}

// describe lists attestations as EXPECTED.tsv does.
func describe(r *Receipt) string {
	var all []string
	for _, a := range r.Attestations() {
		switch a.Kind {
		case KindPending:
			all = append(all, fmt.Sprintf("pending,%s,%x", a.URI, a.Message))
		case KindUnknown:
			all = append(all, fmt.Sprintf("unknown,%016x,%x", a.Tag, a.Payload))
		case KindEthereum:
			all = append(all, fmt.Sprintf("ethereum,%d,%x", a.Height, a.Message))
		default:
			all = append(all, fmt.Sprintf("%s,%d,%x", a.Kind, a.Height, reversed(a.Message)))
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestSampleReceipts(t *testing.T) {
	for _, row := range expectedRows(t) {
		name, stamped, parses, hashOp, digest, rewritten, attestations := row[0], row[2], row[3], row[4], row[5], row[6], row[7]
		t.Run(name, func(t *testing.T) {
			data := sample(t, name)
			if parses != "yes" {
				_, err := Parse(data)
				if _, ok := errors.AsType[*FormatError](err); !ok {
					t.Fatalf("got %v, want a FormatError", err)
				}
				return
			}
			r := parse(t, data)
			if op, got := r.Digest(); op != hashOp || hex.EncodeToString(got) != digest {
				t.Errorf("the digest is %s %x", op, got)
			}
			if stamped != "-" && !r.IsFor(sha256.Sum256(sample(t, stamped))) {
				t.Errorf("it is not for %s", stamped)
			}
			if got := describe(r); got != attestations || r.Complete() != strings.Contains(attestations, "bitcoin,") {
				t.Errorf("the attestations are %s", got)
			}
			if r.LastStamped().IsZero() == strings.Contains(attestations, "pending,") {
				t.Errorf("it was last stamped at %v", r.LastStamped())
			}
			if rewritten == "same" {
				expectBytes(t, r, data)
			} else if got := sha256.Sum256(marshal(t, r)); hex.EncodeToString(got[:]) != rewritten {
				t.Errorf("rewritten, it hashes to %x", got)
			}
		})
	}
}

// mainnetWorld serves every raw header of headers.tsv.
func mainnetWorld(t *testing.T) *world {
	w := newWorld()
	w.client.Network = Mainnet
	for _, row := range headerRows(t) {
		if row[5] == "header" {
			w.faults[esplora+"/block-height/"+row[0]] = answer(http.StatusOK, row[1])
			w.faults[esplora+"/block/"+row[1]+"/header"] = answer(http.StatusOK, row[6])
		}
	}
	return w
}

func TestRealHeadersConfirmTheirReceipts(t *testing.T) {
	receipts := expectedRows(t)
	for _, row := range headerRows(t) {
		height, hash, root, unix, utc, evidence := row[0], row[1], row[2], row[3], row[4], row[5]
		i := slices.IndexFunc(receipts, func(receipt []string) bool { return strings.Contains(receipt[7], "bitcoin,"+height+","+root) })
		if i < 0 {
			t.Fatalf("no receipt leads to block %s", height)
		}
		got := mainnetWorld(t).client.Confirm(t.Context(), parse(t, sample(t, receipts[i][0])))
		if evidence != "header" {
			if got.State != Unchecked {
				t.Errorf("block %s has no header, but gives %+v", height, got)
			}
			continue
		}
		expect(t, got, Confirmed)
		b := got.Block
		if fmt.Sprint(b.Height) != height || b.Hash != hash || fmt.Sprint(b.Time.Unix()) != unix || b.Time.Format(time.RFC3339) != utc {
			t.Errorf("block %s is %+v", height, b)
		}
		for i := range headerSize {
			damaged := header(unhex(t, row[6]))
			damaged[i] ^= 1
			if damaged.check(damaged.hash(), Mainnet) == nil {
				t.Errorf("block %s is sound with byte %d changed", height, i)
			}
		}
	}
}

func TestBadStampIsContradicted(t *testing.T) {
	got := mainnetWorld(t).client.Confirm(t.Context(), parse(t, sample(t, "bad-stamp.txt.ots")))
	expect(t, got, Contradicted)
	if got.Block.Height != 358391 {
		t.Errorf("got %+v", got)
	}
}

func TestSampleDigestReply(t *testing.T) {
	w := newWorld(alice)
	w.faults[alice+"/digest"] = answer(http.StatusOK, string(sample(t, "calendar/digest-reply.bin")))
	r := w.stamp(t, New(sha256.Sum256(sample(t, "incomplete.txt"))))

	// With the sample's nonce in place of ours, the receipts are the same.
	ours, theirs := r.root.sortedOps()[0].argument, unhex(t, "e754bf93806a7ebaa680ef7bd0114bf4")
	if got := bytes.Replace(marshal(t, r), []byte(ours), theirs, 1); !bytes.Equal(got, sample(t, "incomplete.txt.ots")) {
		t.Errorf("the receipt is %x", got)
	}
}

func TestSampleTimestampReply(t *testing.T) {
	const url = "https://alice.btc.calendar.opentimestamps.org/timestamp/" +
		"57cfa5c46716df9bd9e83595bce439c58108d8fcc1678f30d4c6731c3f1fa6c79ed712c66fb1ac8d4e4eb0e7"
	w := mainnetWorld(t)
	w.faults[url] = answer(http.StatusOK, string(sample(t, "calendar/timestamp-reply.bin")))
	r := parse(t, sample(t, "incomplete.txt.ots"))
	expect(t, w.client.Confirm(t.Context(), r), Confirmed)
	expectBytes(t, r, sample(t, "incomplete.txt.upgraded.ots"))
}

func python(t *testing.T, script string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "/usr/bin/python3", append([]string{"-B", "-c", script}, args...)...)
	command.Stderr = t.Output()
	return command
}

// For each receipt in hex, this prints it rewritten and then its attestations.
const referenceReader = `
import sys
from opentimestamps.core.notary import BitcoinBlockHeaderAttestation, PendingAttestation
from opentimestamps.core.serialize import BytesDeserializationContext, BytesSerializationContext
from opentimestamps.core.timestamp import DetachedTimestampFile

def describe(message, a):
    if isinstance(a, PendingAttestation):
        return f"pending,{a.uri},{message.hex()}"
    if isinstance(a, BitcoinBlockHeaderAttestation):
        return f"bitcoin,{a.height},{message[::-1].hex()}"
    return f"unknown,{a.TAG.hex()},{a.payload.hex()}"

for line in sys.stdin:
    receipt = DetachedTimestampFile.deserialize(BytesDeserializationContext(bytes.fromhex(line)))
    out = BytesSerializationContext()
    receipt.serialize(out)
    print(out.getbytes().hex(), *sorted(describe(*pair) for pair in receipt.timestamp.all_attestations()))
`

func TestReferenceLibraryReadsOurReceipts(t *testing.T) {
	w := newWorld(alice, bob)
	receipts := []*Receipt{w.stamp(t, New(fileHash)), w.confirmed(t), w.stamp(t, w.confirmed(t))}
	rng := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		receipts = append(receipts, parse(t, file(randomNode(rng, 4))))
	}
	var input bytes.Buffer
	for _, r := range receipts {
		fmt.Fprintf(&input, "%x\n", marshal(t, r))
	}
	command := python(t, referenceReader)
	command.Stdin = &input
	output, err := command.Output()
	lines := slices.Collect(strings.Lines(string(output)))
	if err != nil || len(lines) != len(receipts) {
		t.Fatalf("%d lines for %d receipts: %v", len(lines), len(receipts), err)
	}
	for i, r := range receipts {
		if want := fmt.Sprintf("%x %s\n", marshal(t, r), describe(r)); lines[i] != want {
			t.Errorf("the reference reads\n%swant\n%s", lines[i], want)
		}
	}
}

// This serves the calendar and Esplora of witnesses.py, without its EVM node,
// and mines once for each line of input.
const witnessCalendar = `
import sys, threading
from http.server import ThreadingHTTPServer
sys.path.insert(0, sys.argv[1])
from witnesses import Witnesses

class Calendar(Witnesses):
    def __init__(self, now):
        self.now, self.down, self.requests = now, set(), 0
        self.waiting, self.height_of, self.headers = [], {}, []

calendar = Calendar(int(sys.argv[2]))
server = ThreadingHTTPServer(("127.0.0.1", 0), calendar.handler())
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
for _ in sys.stdin:
    calendar.mine_bitcoin()
    print("mined", flush=True)
`

func TestWitnessCalendar(t *testing.T) {
	command := python(t, witnessCalendar, shared+"tools", strconv.FormatInt(start.Unix(), 10))
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := errors.Join(stdin.Close(), command.Wait()); err != nil {
			t.Error(err)
		}
	}()
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() {
		t.Fatal("the calendar did not start")
	}
	client := Client{Calendars: []string{lines.Text()}, Esplora: lines.Text() + "/esplora", Network: Regtest}

	r := New(fileHash)
	if _, problems, err := client.Stamp(t.Context(), r); err != nil || !r.LastStamped().Equal(start) {
		t.Fatal(err, problems, r.LastStamped())
	}
	expect(t, client.Confirm(t.Context(), r), Pending)
	if _, err := io.WriteString(stdin, "mine\n"); err != nil || !lines.Scan() {
		t.Fatal("the calendar did not mine: ", err)
	}
	got := client.Confirm(t.Context(), r)
	expect(t, got, Confirmed)
	if got.Block.Height != 1000 || !got.Block.Time.Equal(start) {
		t.Errorf("got %+v", got)
	}
}
