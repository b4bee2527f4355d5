package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/stele-tools/stele/anchor"
	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify"
)

func (a *app) verifyFreeze() *cobra.Command {
	var options verify.Options
	var announced verify.Announcement
	var tx, before string
	command := &cobra.Command{
		Use:   "verify-freeze FILE",
		Short: "Check a registration that was made without stele",
		Long: `Verify-freeze checks each proof that a study's page announces for FILE, and reports the
earliest time that they prove. The transaction may hold the file's SHA-256 anywhere in its
calldata, raw or as hex text. Its verdicts and exit codes are those of verify.`,
		Example: `  stele verify-freeze design/manifest.yaml --expect HASH --repo design --commit ef21068 \
    --tx 0xHASH --ots design/manifest.yaml.ots --before 2026-10-18T22:00:00Z`,
		Args: takes(1, 1),
	}
	complete, flags := a.verifyFlags(command, &options), command.Flags()
	flags.StringVar(&options.Repo, "repo", "", "`DIR` of the git repository that has the commit")
	flags.StringVar(&announced.Commit, "commit", "", "`ID` of the announced commit")
	flags.StringVar(&tx, "tx", "", "`HASH` of the announced transaction")
	flags.Uint64Var(&announced.ChainID, "chain-id", anchor.Yominet, "`ID` of the transaction's chain")
	flags.StringArrayVar(&announced.Receipts, "ots", nil, "an OpenTimestamps receipt `FILE`; may be repeated")
	flags.StringVar(&before, "before", "", "require a proven time before `TIME`, the launch")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if err := complete(); err != nil {
			return err
		}
		if tx != "" {
			if announced.Tx, err = parseTx(tx); err != nil {
				return err
			}
		}
		if before != "" {
			if announced.Before, err = prereg.ParseTime(before); err != nil {
				return fmt.Errorf("--before: %q %w", before, err)
			}
		}
		result, err := verify.Freeze(command.Context(), args[0], announced, options)
		if err != nil {
			return err
		}
		return a.showVerdict(result)
	}
	return command
}
