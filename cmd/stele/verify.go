package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/stele-tools/stele/verify"
	"github.com/stele-tools/stele/verify/report"
)

// verifyFlags adds the flags that the three verifying commands share, and
// returns the function that completes the options once they are parsed.
func (a *app) verifyFlags(command *cobra.Command, options *verify.Options) func() error {
	var expect []string
	command.Flags().StringArrayVar(&expect, "expect", nil, "a `HASH` that was announced in public; may be repeated")
	command.Flags().BoolVar(&options.Offline, "offline", false, "open no connection, and skip what needs one")
	return func() (err error) {
		options.Witnesses, options.Progress = a.witnesses, a.progress.report
		options.Expect, err = parseHashes(expect)
		return err
	}
}

func (a *app) verify() *cobra.Command {
	var options verify.Options
	var page string
	command := &cobra.Command{
		Use:   "verify DATASET",
		Short: "Run every check on a published dataset, then score it",
		Long: `Verify recomputes all that it can, asks the witnesses for the rest, and scores the hypotheses
from the bytes that it hashed. Give --expect the manifest hash that was announced before
launch: nothing inside a dataset can show that it is the only registration.

The verdict is verified or qualified (exit 0), failed (1) or incomplete (3).
The checks are ` + strings.Join(verify.CheckIDs()[:8], ", ") + `,
` + strings.Join(verify.CheckIDs()[8:], ", ") + `.`,
		Example: "  stele verify dataset --expect HASH --html report.html\n  stele verify dataset --offline",
		Args:    takes(1, 1),
	}
	complete, flags := a.verifyFlags(command, &options), command.Flags()
	flags.StringVar(&options.RecordDir, "record", "", "take the record from `DIR`, not from the dataset")
	flags.StringVar(&options.Repo, "repo", "", "check the named commits in the git repository at `DIR`")
	flags.BoolVar(&options.Chain, "chain", false, "check every row of the chain extracts against its receipt")
	flags.StringSliceVar(&options.Skip, "skip", nil, "leave out the checks `ID,...`")
	flags.StringVar(&page, "html", "", "also write the report as one self-contained page, to `FILE`")
	completeWith(command, "skip", verify.CheckIDs())
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := complete(); err != nil {
			return err
		}
		for i, id := range options.Skip {
			options.Skip[i] = strings.ToLower(strings.TrimSpace(id))
		}
		result, err := verify.Dataset(command.Context(), args[0], options)
		if err != nil {
			return err
		}
		verdict := a.showVerdict(result)
		if page != "" {
			if err := saveView(page, args[0], result, report.HTML); err != nil {
				return err
			}
		}
		return verdict
	}
	return command
}
