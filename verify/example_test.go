package verify_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/stele-tools/stele/verify"
)

func ExampleDataset() {
	result, err := verify.Dataset(context.Background(), "../testdata/format1/dataset", verify.Options{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
	fmt.Println(result.Summary)
	// Output:
	// qualified
	// disclosed: amendments, conformance; skipped: identity, history, timestamps, timing
}

func ExampleScore() {
	result, err := verify.Score(context.Background(), "../testdata/format1/dataset", verify.ScoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	h := result.Hypotheses[2]
	fmt.Println(result.Verdict, h.Title, h.Outcome, h.Stats)
	// Output: unverified Tiers holds mean_a = 6.33, mean_b = 6, difference = 0.333, p = 0.5
}

func ExampleProve() {
	ctx, dataset, path := context.Background(), "../testdata/format1/dataset", "grok-4.7-1/transcripts/session-0001.jsonl"
	proof, _, err := verify.Prove(ctx, dataset, "", path)
	if err != nil {
		log.Fatal(err)
	}
	result, err := verify.CheckProof(ctx, proof, filepath.Join(dataset, path), verify.Options{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	seals, _ := result.Check("seals")
	fmt.Println(seals.Status, "in", result.Entries[len(result.Entries)-1].Name())
	// Output: pass in 0001-seal
}
