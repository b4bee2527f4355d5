package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/stele-tools/stele/prereg"
)

func (a *app) amend() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use:   "amend --reason TEXT",
		Short: "Register a change to the manifest",
		Long: `Amend registers the edited and committed manifest. Its design and budgets govern the runs
from now on. Its hypotheses become one more reading: the frozen ones still decide.`,
		Example: `  stele amend --reason "Budgets raised on cost pace alone"`,
		Args:    takes(0, 0),
	}
	command.Flags().StringVar(&reason, "reason", "", "why the manifest changes, in `TEXT` that every report shows")
	return a.stepCommand(command, func(ctx context.Context, p *prereg.Project, _ []string) (*prereg.Step, error) {
		return p.Amend(ctx, reason)
	})
}
