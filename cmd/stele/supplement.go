package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/stele-tools/stele/prereg"
)

func (a *app) supplement() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use:   "supplement DATA",
		Short: "Seal at_close files that came after the close",
		Long: `Supplement adds files under an at_close pattern that had matched nothing in their run.
With --reason it may also replace a ledger, and nothing else.`,
		Example: "  stele supplement ../runs\n  stele supplement ../runs --reason \"The provider corrected its bill\"",
		Args:    takes(1, 1),
	}
	command.Flags().StringVar(&reason, "reason", "", "why a ledger is replaced, in `TEXT` that every report shows")
	return a.stepCommand(command, func(ctx context.Context, p *prereg.Project, args []string) (*prereg.Step, error) {
		return p.Supplement(ctx, args[0], reason)
	})
}
